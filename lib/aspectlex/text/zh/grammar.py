"""Chinese function words, and the one-letter word classes that the pair rules read."""

from aspectlex.text.candidates import Cue, Mark
from aspectlex.text.wordlists import shipped_lists, words

NOUN, VERB, ADJECTIVE, ATTITUDE, EVENT = "n", "v", "a", "l", "e"
DEGREE, NEGATOR, LACK, FILLER, DE, AND = "d", "g", "m", "f", "s", "c"
THAN = "b"
POINTER, COLON, SPACE, PAUSE, STOP, OTHER = "t", ":", "_", ",", ".", "x"

EXCESS = words("太 过于 过 太过")
MILDLY_AGAINST = words("有点 有点儿 有些 偏 略 稍 稍微 略微 略显 稍显 稍稍 有一点 有一些")
ENOUGH = words("够 足够")
COMPARATIVE = words("更 更加 更为 还要")
NEGATORS = words("""
    不 不是 不太 不够 不算 不怎么 不很 并不 并非 毫不 从不 绝不 不会 不能 未 算不上 谈不上 说不上 不再 不大 别
    不要 不用""")
WANTING = words("缺少 缺乏")
LACKING = WANTING | words("没 没有 无 毫无 没什么 没啥")
SUPPOSING = words("""
    如果 要是 假如 若 是否 不知 不知道 是不是 会不会 据说 听说 以为 担心 怕""")
WISHING = words("希望 但愿 期待 建议 应该")
FUNCTION_CHARACTERS = frozenset("个的了不是我你他都也就说得这那在还很")
QUESTION_ENDS = words("吗 么")
BUT = words("但 但是 不过 可是 只是 然而 却 可惜")

# The writer's company, and the review itself: 老妈很满意 and 五星好评 judge no feature.
_NON_FEATURES = words("""
    老妈 老爸 老人 老人家 父母 媳妇 小孩 小孩子 小朋友 弟弟 妹妹 姐姐 哥哥 女朋友 男朋友 亲们 家里人 年轻人 心情
    五星 全五星""")

_FUNCTION_WORDS = {
    DEGREE: EXCESS | MILDLY_AGAINST | ENOUGH | COMPARATIVE | words("""
        很 非常 特别 十分 相当 挺 蛮 超 超级 极 极其 极为 最 比较 较 较为 特 巨 贼 格外 尤其 无比 那么
        这么 如此 好好 灰常 越来越 异常 颇"""),
    NEGATOR: NEGATORS,
    LACK: LACKING,
    FILLER: words("""
        也 都 还 是 还是 也是 都是 就 就是 真 真的 真是 真心 确实 的确 实在 实在是 直接 简直 绝对 完全
        依然 依旧 仍然 一直 一如既往 总体 整体 总的来说 来说 而言 方面 上 感觉 觉得 看着 看起来 看上去 起来
        摸着 算 算是 还算 又 倒 倒是 却 并 根本 一点 一点儿 得 地 做得 做的 显得 基本 了 啊 呢 嘛 吧
        那 那是 可 其实 居然 竟然 同样 总是 经常 老是 会 已经 本身 不仅 不但 不光 既 什么的 一样 有 相对
        普遍 都还 也还 着"""),
    THAN: words("比 不如 不及"),
    DE: words("的"),
    AND: words("和 与 及 以及 跟 而且 并且 且 、 还有"),
    POINTER: words("""
        这 这个 这款 这种 这家 这本 这台 这次 那个 该 此 它 他们 你们 一次 一个 一款 一家 一本"""),
    OTHER: _NON_FEATURES | BUT - {"却", "可惜"} | SUPPOSING | WISHING | QUESTION_ENDS | words("""
        开始 记得 不想 个别 全都
        感到 看到 见到 找到 遇到 看看 带来 比如 可能 估计 相信 不像 没吃过 想象 想像 想象中 想像中 发现
        有时候 需要 脸上 时候 时 人 我 个人 朋友 家人 老婆 老公 妈妈 爸爸 孩子 儿子 女儿 同事 大家 事
        事情 话 样子 结果 原因 情况 问 说 买 来 去 到 给 让 要 想 能 用 看 做 收到 知道 应 打 送 拿
        吃 点 下 出 叫 找 等 试 没想到 没法 无法 不了 不到 不少 很多 好多 许多 好几 好像 总之 追评 评价
        评论 购买 请"""),
}  # fmt: skip
DEGREE_WORDS = _FUNCTION_WORDS[DEGREE]
_LISTS = {ADJECTIVE: "adjectives", ATTITUDE: "attitude_verbs", EVENT: "event_verbs", NOUN: "nouns"}

CLASS_OF_WORD = {word: word_class for word_class, name in _LISTS.items() for word in shipped_lists("zh")[name]}
CLASS_OF_WORD |= {word: word_class for word_class, members in _FUNCTION_WORDS.items() for word in members}

# jieba takes many review words for names (续航) or idioms, so every kind of name counts as a noun.
CLASS_OF_TAG = dict.fromkeys(words("n nr nrt nrfg ns nt nz ng vn an j eng"), NOUN)
CLASS_OF_TAG |= dict.fromkeys(words("a ad ag z i"), ADJECTIVE) | {"v": VERB}

CUE_WORDS = {
    Cue.EXCESS: EXCESS,
    Cue.MILDLY_AGAINST: MILDLY_AGAINST,
    Cue.ENOUGH: ENOUGH | {"不够"},
    Cue.MORE: COMPARATIVE,
    Cue.STANDARD_BEFORE: _FUNCTION_WORDS[THAN],
}
MARKED_WORDS = {
    Mark.AND: _FUNCTION_WORDS[AND] | words("也 又"),
    Mark.BUT: BUT | {"就是"},
    Mark.NEGATOR: NEGATORS | LACKING,
}
