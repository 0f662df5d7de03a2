"""A figure in words: its caption, and its content as a plain table."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from operator import attrgetter

from symprob.answers.figures.records import ASKED, OBSERVED, Branch, Graph, Known, Plot, Tree, leaves, marked_share
from symprob.layout.blocks import Grid
from symprob.layout.figures import area, plot, table
from symprob.layout.figures.network import ROLES
from symprob.terms.build import both, multiply, number
from symprob.terms.nodes import Ratio, Relation, Term
from symprob.terms.wording import Phrase, Sentence, Text, joined_text

TITLES = {
    "tree": Phrase("Probability tree", "Дерево вероятностей", "概率树"),
    "area": Phrase("Area diagram", "Диаграмма площадей", "面积图"),
    "table": Phrase("Table", "Таблица", "表格"),
    "network": Phrase("Network", "Сеть", "网络图"),
    "plot": Phrase("Plot", "График", "曲线图"),
}
FIGURE = Phrase("Figure", "Рисунок", "图形")
UNDRAWN = Phrase("{title} not shown: {reason}.", "{title} не приводится: {reason}.", "未能绘制{title}：{reason}。")
MARKED = {
    "tree": Phrase(
        "The marked paths make up {event}", "Выделены пути, дающие событие {event}", "标出的路径构成事件 {event}"
    ),
    "table": Phrase(
        "The marked cells make up {event}", "Выделены клетки события {event}", "标出的单元格构成事件 {event}"
    ),
    "area": Phrase("The marked area is {event}", "Выделена область события {event}", "标出的区域是事件 {event}"),
}
AMONG = Phrase(
    "Out of {people} cases, {seen} have {event}",
    "Из {people} случаев событие {event} происходит в {seen}",
    "在 {people} 例中，{event} 发生的有 {seen} 例",
)
THEREFORE = Phrase("{said}: {sum}.", "{said}: {sum}.", "{said}：{sum}。")
SCALED = (
    Phrase(
        "The likelihood is scaled to area 1.",
        "Правдоподобие нормировано на единичную площадь.",
        "似然函数已归一化，使其面积为 1。",
    ),
    Phrase(
        "The likelihood is scaled to sum to 1.",
        "Правдоподобие нормировано на единичную сумму.",
        "似然函数已归一化，使其总和为 1。",
    ),
)
AS_STATED = Phrase(
    "The arrows follow the conditions in the facts, and claim no independence.",
    "Стрелки отвечают заданным условным вероятностям; независимость не предполагается.",
    "箭头依照已知的条件概率画出，不表示任何独立性。",
)
LEFT_OUT = Phrase(
    "The question does not depend on the other {count} nodes.",
    "От остальных вершин (их {count}) ответ не зависит.",
    "问题与其余 {count} 个节点无关。",
)
CUT = Phrase(
    "The intervention cuts the arrows into {nodes}.",
    "Вмешательство {nodes} удаляет входящие стрелки.",
    "干预 {nodes} 切断了指向该节点的箭头。",
)
PATH = (
    Phrase("case", "случай", "情形"),
    Phrase("product", "произведение", "乘积"),
    Phrase("probability", "вероятность", "概率"),
)
SIDES = Phrase("width × height", "ширина · высота", "宽 × 高"), Phrase("area", "площадь", "面积")
NODE = Phrase("node", "вершина", "节点"), Phrase("parents", "родители", "父节点")
MARKS = {"": "", ASKED: "**", OBSERVED: "*"}
MOST_SUMMED = 5


def undrawn(kind: str, reason: Sentence) -> Sentence:
    return UNDRAWN(title=TITLES.get(kind, FIGURE)(), reason=reason)


def caption(
    subject: Tree | Graph | Plot, lang: str, shown: Callable[[Known], Term] | None = None, people: int | None = None
) -> Text:
    """`shown` prints a number that may change. With `people`, the sums count cases out of so many."""
    match subject:
        case Graph():
            sentences = _about_graph(subject)
        case Plot():
            sentences = [SCALED[subject.discrete]() if subject.likelihood else None]
        case Tree():
            caveat = area.caveat(subject) if subject.kind == "area" and not shown else None
            sentences = [caveat, _about_tree(subject, lang, shown or attrgetter("value"), people)]
    return joined_text("" if lang == "zh" else " ", (sentence.text(lang) for sentence in sentences if sentence))


def _about_graph(graph: Graph) -> list[Sentence | None]:
    cut = tuple(node.label for node in graph.nodes if node.cuts and node.parents)
    return [
        None if graph.declared else AS_STATED(),
        CUT(nodes=cut) if cut else None,
        LEFT_OUT(count=graph.left_out) if graph.left_out else None,
    ]


def _about_tree(tree: Tree, lang: str, shown: Callable[[Known], Term], people: int | None) -> Sentence | None:
    if tree.result is None:
        return None
    marked = [leaf for leaf in leaves(tree.branches) if leaf.role]
    quantity, value = tree.result.quantity, shown(tree.result)
    event = tree.evidence or tree.event or quantity
    if people:
        counts = {leaf: table.counted(leaf.joint, people) for leaf in marked}
        seen, asked = sum(counts.values()), sum(count for leaf, count in counts.items() if leaf.role == ASKED)
        worked: Term = Ratio(*map(number, (asked, seen) if tree.event and tree.evidence else (seen, people)))
        said = AMONG(people=table.grouped(people, lang), seen=table.grouped(seen, lang), event=event)
    else:
        summed = 1 < len(marked) <= MOST_SUMMED
        worked = marked_share(tree, {leaf: shown(leaf.joint) for leaf in marked}) if summed else value
        said = MARKED[tree.kind](event=event)
    sides = dict.fromkeys((quantity, worked, value))
    if len(sides) == 1:
        return None
    return THEREFORE(said=said, sum=both(*(Relation(a, "=", b) for a, b in pairwise(sides))))


def listed(subject: Tree | Graph | Plot | table.Cells, lang: str) -> Grid:
    if isinstance(subject, Plot):
        return listed(table.bayes(subject.cases, lang), lang) if subject.cases else _sampled(subject, lang)
    if isinstance(subject, table.Cells):
        return Grid(tuple(tuple(cell.text for cell in row) for row in subject.rows))
    if isinstance(subject, Graph):
        rows = [(*(heading().text(lang) for heading in NODE), ())]
        for node in subject.nodes:
            parents = joined_text(", ", ((subject.nodes[place].label,) for place in node.parents))
            rows.append(((node.label,), parents, ROLES[node.role]().text(lang) if node.role else ()))
        return Grid(tuple(rows))
    headings = (PATH[0], *SIDES) if subject.kind == "area" else PATH
    rows = [(*(heading().text(lang) for heading in headings), ())]
    paths: list[tuple[Branch, tuple[Term, ...]]] = [(each, (each.chance.value,)) for each in subject.branches[::-1]]
    while paths:
        branch, chances = paths.pop()
        paths += [(below, (*chances, below.chance.value)) for below in reversed(branch.branches)]
        if not branch.branches:
            event = getattr(branch.joint.quantity, "event", branch.event)
            rows.append(((event,), (multiply(*chances),), (branch.joint.value,), (MARKS[branch.role],)))
    return Grid(tuple(rows))


def _sampled(subject: Plot, lang: str) -> Grid:
    def rounded(value: float) -> Text:
        return (plot.axis_label(Fraction(f"{value:.4g}")),)

    curves, _ = plot.series(subject)
    rows = [((subject.variable or "",), *(curve.name().text(lang) for curve in curves))]
    for at in range(0, len(subject.places), 1 + len(subject.places) // plot.MOST_BARS):
        rows.append((rounded(subject.places[at]), *(("≈ ", *rounded(curve.heights[at])) for curve in curves)))
    return Grid(tuple(rows))
