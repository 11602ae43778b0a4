"""How Chinese points at products and compares them."""

import re

from aspectlex.text.product_wording import Clue, ProductWording, phrases
from aspectlex.text.punctuation import PAUSES, STOPS
from aspectlex.text.zh.product_names import TITLES, survey_names

_EARLIER = "之前, 以前, 原来, 原先, 先前, 上次, 从前"
_MEASURES = "个, 款, 台, 部, 家, 辆, 种, 代"
_CLUES = {
    Clue.THIS: phrases("这", f", {_MEASURES}, 次, 回, 里") + phrases("本机, 新的, 现在这"),
    Clue.FORMER: [
        *phrases(_EARLIER, "那, 买的, 用的, 喝的, 一直用的, 用过的"),
        *phrases("上一, 另一, 前一", _MEASURES),
        *phrases("其他, 其它, 别的", "家, 店, 品牌, 牌子, 地方"),
        *phrases("旧的, 老款, 旧款, 上代, 别家, 别人家, 杂牌, 竞品, 实体店, 隔壁"),
    ],
    Clue.OTHERS: phrases("其他, 其它, 别的, 人家, 同价位, 同级, 同类")
    + phrases("不像有些, 不像有的, 那些, 那种, 那个, 那家, 普通的, 一般的, 传统, 超市, 商场"),
    Clue.APART: phrases("旧, 我的, 自己的") + phrases("朋友, 同事, 同学, 家里", "的, 买的, 用的"),
    Clue.EARLIER: phrases(_EARLIER, ", 的")
    + phrases("用过, 买过, 试过, 看过, 住过, 吃过, 去年, 本来, 原本, 一直用, 换掉, 淘汰, 对比了, 看了"),
    Clue.THAN: phrases("比, 比起, 相比, 相较, 对比, 不如, 比不上, 不像, 不及, 胜过"),
    Clue.INSTEAD: phrases("还是, 还不如, 改用, 换成, 换回, 换了, 不如去, 建议去, 反观, 倒是"),
    Clue.TURN: phrases("但, 但是, 不过, 可是, 现在, 而, 所以, 于是, 果断, 最后, 最终, 结果"),
    Clue.PRONOUN: phrases("它, 他们"),
}
_NOT_CLUES = phrases("比较, 性价比, 比如, 无比, 比例, 占比, 而且, 依旧, 陈旧, 老旧, 买之前, 来之前")

_ALIKE = (
    "(?<!价)比|一样|一致|差不多|[相类近]似|相[同当近差仿]|接近|相像|差[别距异远]|[区分]别|不同|不分|媲美|齐名|同级|上下"
)
_IN_CLAUSE = f"[^{PAUSES}{STOPS.replace('.', '')}]"
_COMPARATIVES = [
    r"比不[上过了]|(?<![性占价好])[相对]?比(?![较例如喻赛，,。])[起于]?|相较于?|相[对当]于|不如|不及|不亚于|赶不?上",
    r"[超胜赛强]过|超越|完胜|[优好高低强弱输逊大小]于|吊打|秒杀|完爆|媲美|如同|(?<![比])较(?=[A-Za-z老前上同其])",
    rf"[和跟与](?=[^；]{{1,50}}(?:{_ALIKE}))",
    rf"没有?(?={_IN_CLAUSE}{{1,14}}(?:那么|那样|这么|[好高大快强]|漂亮))",
    r"\b(?i:vs)\b",
]

WORDING = ProductWording(
    clues=_CLUES,
    not_clues=_NOT_CLUES,
    determiners=phrases("我, 的, 了, 是, 过"),
    before_shops=phrases("在, 上"),
    survey_names=survey_names,
    titles=TITLES,
    comparative=re.compile("|".join(_COMPARATIVES)),
    to_standard=re.compile(f"[^{PAUSES}{STOPS}a-z比]{{0,8}}"),
    standard_precedes_opinion=True,
    listed=re.compile(r",?\s*(?:[/,，、和与及]|或者?|甚至是?)\s*"),
    peers=re.compile("同[等一级类价样]|该级|[其别][他它的]|一般|普通"),
    after_peers=re.compile(f"[里中]面?{_IN_CLAUSE}{{0,10}}最"),
    owner_to_aspect=re.compile(rf"\s?|的{_IN_CLAUSE}{{0,2}}"),
    aspect_to_owner=None,
    characters_per_step=1.0,
)
