"""The names that exports give their columns, as patterns over plain names."""

import re
from functools import lru_cache

_OF_REVIEW = "(?:reviews?|comment|评论|评价|点评)"
_OF_ITEM = "(?:product|item|商品|产品|宝贝)"
_REMARK = "(?:reviews?|comments?|feedback)"
_REVIEWED = (
    "hotel|property|listing|restaurant|attraction|place|app|application|game|movie|film|book|course|drug|clothing"
    "|vehicle|car|carmodel|酒店|民宿|餐厅|景点|应用|游戏|电影|图书|课程|车型|车系"
)
_MAKER = "model|airline|firm|employer|company|business|package|型号|公司|企业|门店"
_WRITTEN = (
    "review(?:ed)?|comment|post(?:ed)?|publish(?:ed)?|publication|submit(?:ted)?|submission|written|created?|added"
)
_EXPERIENCED = "stay(?:ed)?|visit(?:ed)?|experience|flown|travel|trip|purchased?|updated?|response|survey"

# For each field, the surest first.
_USUAL = {
    "title": ["title", f"{_OF_REVIEW}?(?:title|headline|heading|summary|标题)"],
    "review_id": ["reviewid", f"{_OF_REVIEW}(?:id|编号)", "id"],
    "item_id": [
        "itemid",
        f"asins?|{_OF_ITEM}(?:id|编号)|businessid",
        "(?:shop|hotel|restaurant|listing|app|movie|book|clothing|sku|手机|店铺|商家|商户)id|sku|评论店铺|item",
    ],
    "item_name": [
        "producttitle",
        f"{_OF_ITEM}(?:name|title|名称?|标题)|product|商品",
        "(?:hotel|restaurant|business|shop)name|(?:店铺|商家)名称?|手机型号",
    ],
    "parent_id": ["parentasin", "productparent"],
    "user_id": ["userid", "(?:reviewer|customer|author|profile|(?:评论)?用户|会员)(?:id|编号)|user"],
    "rating": [
        "rating",
        f"{_OF_REVIEW}?(?:overall(?:rating)?|star(?:s|rating)?|(?:user)?ratings?)",
        f"(?:{_OF_REVIEW}|total|reviewer)?(?:score|(?:用户)?(?:星级|评分|得分|打分))",
    ],
    "date": [
        "date",
        "unixreviewtime|timestamp",
        f"(?:{_OF_REVIEW}|publish(?:ed)?|created?|posted|发布|发表|创建)?(?:date|time|datetime|at|时间|日期)",
        "购买时间",
    ],
    "sub_ratings": ["subratings", "scoredetails"],
    "label": ["label"],
}
# These are also ordinary words and values, so they do not show which row is the header.
_RARER = {
    "title": [f"(?:title|headline)(?:of)?review|(?:{_OF_REVIEW})?(?:header|subject)|(?:口碑|用户评[论价])标题"],
    "item_id": [f"(?:{kinds})(?:id|编号)" for kinds in (_REVIEWED, _MAKER)],
    "item_name": [f"(?:{kinds})(?:name|title|名称?)?|nameof(?:{kinds})" for kinds in (_REVIEWED, _MAKER)],
    "parent_id": ["parentid"],
    "rating": [
        "(?:overall|review(?:er)?|customer|guest|user|total)(?:rating|score|stars)(?:value)?|ratingvalue"
        "|(?:ratings?|scores?)(?:overall|review|given)|(?:综合|总体|整体|总)(?:评分|得分|分)|评分(?:综合|总体)"
    ],
    "date": [
        f"(?:date|time)(?:of)?(?:{when})|(?:{when})(?:at|on)?(?:at|on|date|time|datetime|timestamp|month)(?:utc)?"
        f"|(?:{chinese})(?:时间|日期)"
        for when, chinese in ((_WRITTEN, "撰写|提交|口碑|反馈"), (_EXPERIENCED, "入住|出游|消费|购车|购买|更新"))
    ],
}
USUAL_NAMES = {field: [re.compile(pattern) for pattern in patterns] for field, patterns in _USUAL.items()}
RARER_NAMES = {field: [re.compile(pattern) for pattern in _RARER.get(field, [])] for field in _USUAL}

VAGUE_TEXT = re.compile(f"{_REMARK}|(?:用户)?(?:评论|评价|点评)")
"""It may as well name a headline, a count or a verdict."""
TEXT = re.compile(
    f"(?:{_OF_REVIEW}|full)?(?:text|body|content|(?:用户)?内容|正文|文本)|{VAGUE_TEXT.pattern}|(?:用户)?(?:评论|评价|点评)详情"
)
BODY = re.compile(
    f"(?:detail(?:ed)?|full|long|customers?|user|guest|product|verified){_REMARK}(?:text|content|body)?"
    f"|{_REMARK}(?:description|desc|details?|message|text|content|body|full)|(?:text|body|content)(?:of)?review"
    "|verbatims?|(?:口碑|反馈|留言)(?:内容|正文)|初评(?:内容)?|短评"
)
_SIDED = (
    "(?:review|comment|the)?(?:{})(?:most|best|least)?(?:reviews?|comments?|feedback|text|points|things|aspects|内容)?"
)
PROS = re.compile(
    _SIDED.format("pros?|positives?|like[ds]?|good|advantages?|strengths?|优点|优势|最?满意(?:的?一?点|的地方)?")
)
CONS = re.compile(
    _SIDED.format(
        "cons?|negatives?|dislike[ds]?|likedleast|bad|disadvantages?|drawbacks?|weakness(?:es)?"
        "|缺点|不足|槽点|最?不满意(?:的?一?点|的地方)?"
    )
)
ANSWER = re.compile(
    f".+(?:{_REMARK}|评论|评价|点评)|{_REMARK}.+|(?:q|question|answer)\\d+.*|.*(?:advice|suggestion|improve|追评|建议|意见).*"
    "|(?:what|why|how|any|isthere|please|tellus|describe).+|.*(?:什么|哪些|如何).*"
)
"""One of several things that the writer was asked."""
ASKS_FOR_CONS = re.compile(
    "dislike|(?:not|nt)(?:you)?(?:like|enjoy)|least|worst|wrong|frustrat|improve|better|不满|不喜欢|改进"
)
ASKS_FOR_PROS = re.compile("(?<!would)(?<!wouldyou)(?:like(?!ly)|love|enjoy)|best|well|满意|喜欢")
REPLY = re.compile(
    "repl(?:y|ies|ied)|回复|答复|responsefrom|(?:owner|developer|seller|merchant|manager|商家|卖家|掌柜)(?!review|评)"
    "|(?:dev|management|hotel|host|company|business|official|brand|airline|store|our)s?(?:respon|answer)"
)
NOT_THE_WRITERS_WORDS = re.compile(
    "translat|clean(?:ed)?(?:text|review|comment)|(?:text|review|comment)s?clean|processed|lemma|stemmed|token|翻译|分词"
    f"|(?:address|location|url|link|tags?|name|date|time|category|地址|名称|昵称|时间)$"
    f"|^(?:{_OF_ITEM}|{_REVIEWED}|{_MAKER}|job)(?:description|desc|details?|info|features|title|描述|介绍|简介)"
)


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """So that "Review ID", `reviewID` and `review_id` are one name."""
    return "".join(filter(str.isalnum, name.lower()))


def is_named(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.fullmatch(plain_name(name)))


def mentions(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.search(plain_name(name)))
