"""The forms in which the lexicon lists Chinese features and opinions."""

import re

from aspectlex.text.zh import grammar as g

_NUMBER = r"(?:[0-9.]+|[一二两三四五六七八九十百千半几]|好几|个把)+"
_DURATION = re.compile(
    rf"(?:快|近|将近|整整|足足|大概)?{_NUMBER}(?:[多来个半]*(?:小时|钟头|分钟|秒钟?|星期|礼拜)|多?[天周年]|多?个多?月)[多半]?"
)
_AMOUNT = re.compile(r"[0-9][0-9.]*(?![0-9.]*[星分a-z])")
_ASPECT = re.compile(r"(?<=.)(?<![不得])了(?![解然])")
_PARTICLES = re.compile(r"(?<=.)[啊呀哦啦呢吧嘛的]+$")
# These also begin words of their own: 超值, 好吃, 特色, 贼亮, 极致.
_SURE_DEGREE = g.DEGREE_WORDS - set("超好特极过偏略够巨稍最较贼") - {"好好", "异常", "特别", "过于"}
_DEGREE = re.compile(f"^(?:{'|'.join(sorted(_SURE_DEGREE, key=lambda word: (-len(word), word)))})+(?=.)")


def feature_form(units: list[str]) -> str:
    return "".join(units).strip()


def opinion_form(units: list[str]) -> str:
    """等了两个小时 and 等了50分钟 are both 等(时间)."""
    written = "".join(units).strip()
    form = _AMOUNT.sub("(数)", _DURATION.sub("(时间)", _ASPECT.sub("", _DEGREE.sub("", written))))
    return _PARTICLES.sub("", form)
