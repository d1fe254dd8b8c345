"""How a verb is built from its characters (sections 5.2 and 5.4)."""

from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from pydantic import Field

from srlfw import Column, Language, TemplateGroup, Texts, Units, template
from srlfw_templates.spelling import first_characters, last_characters, word_lengths

# The paper gives five members of A and of C, and four of O. The rest are srlfw's own.
ADVERBIALS = (
    "不 别 总 并 共 未 没 无 非 勿 莫 再 重 复 又 相 互 自 同 齐 合 预 先 初 首 误 错 隐 暗 偷 私 公 "
    "大 小 高 低 深 浅 远 近 长 久 永 常 频 多 少 早 晚 快 速 急 缓 轻 严 紧 强 猛 狂 热 冷 痛 苦 "
    "微 略 稍 渐 全 尽 遍 普 广 专 独 单 亲 直 反 倒 乱 胡 空 虚 假 确 必 应 可 难 易 好 新 已"
)
OBJECT_HEADS = (
    "变 获 谈 发 打 做 作 搞 办 开 关 出 入 进 上 下 起 放 收 取 得 失 受 遭 用 理 戒 吃 喝 看 "
    "听 说 讲 读 写 唱 跳 买 卖 付 交 还 借 送 给 换 转 改 加 减 增 降 提 升 投 签 订 结 离 建 "
    "造 种 招 请 求 报 登 参 就 任 辞 退 毕 留 存 破 犯 违 守 执 扫 洗 睡 排 照 见 成 立 定 动"
)
COMPLEMENTS = (
    "出 入 完 来 去 到 上 下 进 回 过 起 开 成 住 掉 走 好 光 尽 满 够 透 清 明 懂 见 着 倒 破 "
    "断 碎 坏 死 沸 醒 错 对 动 定 给 在 于 向 往 为 作 得 不到 不了 不起 不住 不出 不上 不下 "
    "不开 不过 不来 不及 不见 得到 得了 得起 得住 得出 得及 起来 出来 出去 进来 进去 上来 上去 "
    "下来 下去 回来 回去 过来 过去"
)


class Formation(NamedTuple):
    head: str = ""
    adverbial: str = ""
    complement: str = ""
    object: str = ""


def analyze(
    word: str,
    is_vv: bool,
    adverbials: Container[str],
    object_heads: Container[str],
    complements: Container[str],
) -> Formation:
    """Algorithm 1. `is_vv` says that the word is tagged as an ordinary verb."""
    if len(word) == 4 and word[:2] == word[2:]:
        return analyze(word[0] + word[2], is_vv, adverbials, object_heads, complements)
    if len(word) == 3 and word[1] == word[2]:
        return Formation(head=word[0], complement=word[1])
    if len(word) == 1 or (len(word) == 2 and word[0] == word[1]):
        return Formation(head=word[0])
    if is_vv and len(word) > 2 and word[-2:] in complements:
        return Formation(head=word[0], complement=word[-2:])
    if is_vv and word[-1] in complements:
        return Formation(head=word[0], complement=word[-1])
    if word[0] in adverbials:
        return Formation(adverbial=word[0], head=word[1:])
    if is_vv and word[0] in object_heads:
        return Formation(head=word[0], object=word[1:])
    return Formation()


class VerbCharacters(TemplateGroup):
    """The predicate's first and last characters, alone and with its length or the position (section 5.4)."""

    name = "verb_characters"
    expressions = (
        "verb_length & verb_first_character",
        "verb_length & verb_last_character",
        "position & verb_first_character",
        "position & verb_last_character",
    )

    @template("predicate")
    def verb_first_character(self, units: Units) -> Column:
        """The predicate's first character."""
        return first_characters(units.batch)[units.predicate]

    @template("predicate")
    def verb_last_character(self, units: Units) -> Column:
        """The predicate's last character."""
        return last_characters(units.batch)[units.predicate]

    @template("predicate")
    def verb_length(self, units: Units) -> Column:
        """The number of the predicate's characters."""
        return word_lengths(units.batch)[units.predicate]


class VerbFormation(TemplateGroup):
    """The head, adverbial, complement and object inside a compound verb, by Algorithm 1 (section 5.4)."""

    name = "verb_formation"

    adverbials: list[str] = Field(ADVERBIALS.split(), description="The set A: modifiers that begin a verb")
    object_heads: list[str] = Field(
        OBJECT_HEADS.split(), description="The set O: heads that an object follows"
    )
    complements: list[str] = Field(COMPLEMENTS.split(), description="The set C: complements that end a verb")

    @template("predicate", "pos")
    def head_string(self, units: Units) -> Column:
        """The verb's head, as 理 in 理发."""
        return self._part(units, "head")

    @template("predicate", "pos")
    def adverbial_string(self, units: Units) -> Column:
        """The verb's adverbial, as 误 in 误用."""
        return self._part(units, "adverbial")

    @template("predicate", "pos")
    def complement_string(self, units: Units) -> Column:
        """The verb's complement, as 出 in 超出."""
        return self._part(units, "complement")

    @template("predicate", "pos")
    def object_string(self, units: Units) -> Column:
        """The verb's object, as 发 in 理发."""
        return self._part(units, "object")

    def _part(self, units: Units, part: str) -> Column:
        batch, language = units.batch, units.batch.language
        if VerbFormation not in batch.cache:
            sets = [
                _normalized(tuple(s), language)
                for s in (self.adverbials, self.object_heads, self.complements)
            ]
            codes, verbs = batch.predicate_words.pairs(batch.tags.select(batch.predicates))
            formations = [analyze(word, language.is_ordinary_verb(tag), *sets) for word, tag in verbs]
            batch.cache[VerbFormation] = codes, formations
        codes, formations = batch.cache[VerbFormation]
        return Texts(codes[units.proposition], [getattr(formation, part) for formation in formations])


@lru_cache(maxsize=12)
def _normalized(strings: tuple[str, ...], language: Language) -> frozenset[str]:
    return frozenset(map(language.normalize, strings))


TEMPLATES = VerbCharacters, VerbFormation
