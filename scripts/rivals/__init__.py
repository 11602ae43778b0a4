"""Train and measure the model that tells a review's opinions about rivals from those about its item."""
