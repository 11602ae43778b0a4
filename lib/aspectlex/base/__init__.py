"""What every layer needs: errors, settings, schemas, arrays and files."""
