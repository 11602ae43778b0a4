"""Write the demo's reviews. Every sentence is model-written, and the products do not exist."""

import json
import random
from pathlib import Path

SAMPLE = Path(__file__).resolve().parent.parent / "lib" / "aspectlex" / "cli" / "demo" / "reviews.jsonl"
REVIEWS_PER_DOMAIN = 160

# Per domain: its items; sentence frames; then (feature, opinion) pairs and whole sentences, happy and unhappy.
EN_FRAMES = ["The {f} is {o}.", "The {f} is really {o}.", "The {f} was very {o}.", "I found the {f} quite {o}."]
ZH_FRAMES = ["{f}很{o}，", "{f}非常{o}，", "{f}比较{o}，", "{f}特别{o}。"]
DOMAINS = [
    ("phones", ["p1", "p2"], EN_FRAMES,
     "resolution:high|battery life:long|price:low|camera:excellent|screen:bright|speaker:loud|charging:fast",
     "price:high|boot time:long|resolution:low|camera:blurry|case:flimsy|vibration:loud|battery drain:fast",
     "I love this phone.|Highly recommended!|A great buy, and the menu is easy to use.|No lag at all.",
     "I regret buying it.|It broke within a week.|What a waste of money.|Terrible, and it lacks a headphone jack."),
    ("restaurants", ["r1", "r2", "r3"], EN_FRAMES,
     "beer:cold|soup:hot|wait:short|wine list:long|staff:friendly|crust:crisp|bill:small",
     "soup:cold|beer:warm|wait:long|dining room:hot|waiter:rude|bread:stale|portion:small",
     "A wonderful evening.|We will happily be back!|Try the dumplings.|Great food and lovely service.",
     "An awful evening.|Never again.|We left disappointed.|The worst meal of our holiday."),
    ("phones", ["p1", "p2"], ZH_FRAMES,
     "像素:高|续航:长|价格:低|屏幕:清晰|内存:大|充电:快|做工:精致",
     "价格:高|开机时间:长|像素:低|信号:差|噪音:大|掉电:快|做工:粗糙",
     "非常满意！|值得推荐。|好评，家里人都喜欢。",
     "太失望了！|后悔买了。|差评，再也不买了。"),
]  # fmt: skip
NAMES = {"p1": "Lumora S4", "p2": "Vantix Z9"}
COMPARISONS = [
    "I sold my {other} for this. Its autofocus was terrible; this one is excellent.",
    "The {other}'s screen is brighter than this one's.",
]


def main() -> None:
    chooser, people, rows = random.Random(7), random.Random(8), list[dict[str, object]]()
    for category, items, frames, *sides in DOMAINS:
        good, bad, praise, blame = (side.split("|") for side in sides)
        for _ in range(REVIEWS_PER_DOMAIN):
            happy, item = chooser.random() < 0.6, chooser.choice(items)
            pairs = [pair.split(":") for pair in chooser.sample(good if happy else bad, 3)]
            sentences = [chooser.choice(frames).format(f=feature, o=opinion) for feature, opinion in pairs]
            sentences.append(chooser.choice(praise if happy else blame))
            if item in NAMES and frames is EN_FRAMES and chooser.random() < 0.1:
                sentences.append(COMPARISONS[not happy].format(other=next(n for i, n in NAMES.items() if i != item)))
            text = (" " if frames is EN_FRAMES else "").join(sentences)
            date = f"2025-{chooser.randint(1, 12):02}-{chooser.randint(1, 28):02}"
            row = {"review_id": f"s{len(rows) + 1}", "category": category, "item_id": item, "date": date, "text": text}
            stars = people.choice([4, 5, 5] if happy else [1, 2, 3])
            rows.append(row | {"user_id": f"u{people.randrange(120)}", "rating": stars})
    SAMPLE.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    main()
