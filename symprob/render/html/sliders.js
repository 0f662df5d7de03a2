// `formulas` maps the sliders' values to a panel's lengths and numbers, and to the limits that the facts set.
function connect(panel, { digits, comma }, formulas) {
  const form = panel.querySelector("form");
  const sliders = [...form.querySelectorAll("input:enabled")];
  const start = sliders.map((slider) => Number(slider.defaultValue));
  let values = [...start];

  const numbers = [...panel.querySelectorAll("[data-number]")].map((element) => {
    const before = element.previousElementSibling;
    const sign = ["=", "≈"].includes(before?.textContent) ? before : null;
    return { element, sign, exact: element.innerHTML, relation: sign?.textContent, percent: element.textContent.endsWith("%") };
  });
  const lengths = [...panel.querySelectorAll("svg *")].flatMap((shape) =>
    ["x", "y", "width", "height", "points"]
      .filter((name) => name in shape.dataset)
      .map((name) => ({ shape, name, places: shape.dataset[name].split(" ") })));

  // The derivation, and any figure that cannot move, is still about the givens.
  const stale = [];
  for (const way of ["previousElementSibling", "nextElementSibling"])
    for (let block = panel[way]; block && !block.matches("h1, h2, h3"); block = block[way]) stale.push(block);

  const write = ({ element, sign, percent }, number) => {
    const value = Math.abs(number) < 1e-14 ? 0 : number * (percent ? 100 : 1);
    const rounded = Number(value.toPrecision(digits));
    const exact = Math.abs(rounded - value) <= 1e-11 * Math.abs(value);
    const text = rounded.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: digits });
    const spelt = (sign || exact ? "" : "≈") + text.replace(".", comma ? "," : ".") + (percent ? "%" : "");
    element.innerHTML = element instanceof SVGElement ? spelt : `<mn>${spelt}</mn>`;
    if (sign) sign.textContent = exact ? "=" : "≈";
  };

  const draw = (state) => {
    const moved = values.some((value, place) => value !== start[place]);
    for (const { shape, name, places } of lengths)
      shape.setAttribute(name, places.map((place) => Number(state.lengths[place].toFixed(3))).join(" "));
    for (const number of numbers) {
      if (moved) write(number, state.numbers[number.element.dataset.number]);
      else {
        number.element.innerHTML = number.exact;
        if (number.sign) number.sign.textContent = number.relation;
      }
    }
    for (const follower of form.querySelectorAll("[data-follows]")) follower.value = state.numbers[follower.dataset.follows];
    for (const note of panel.querySelectorAll(".widened")) note.hidden = !state.strips.some((strip) => strip > 0 && strip < 1);
    for (const block of stale) block.classList.toggle("stale", moved);
  };

  const allowed = (state) => state.limits.every(Boolean) && state.numbers.every(Number.isFinite);

  // A slider stops at the last value at which the facts can all hold and the question is defined.
  sliders.forEach((slider, place) => slider.addEventListener("input", () => {
    const from = values[place], to = slider.valueAsNumber;
    const step = Math.max(Number(slider.step), 0.001) * Math.sign(to - from);
    for (let value = to; (value - from) * step > 0; value = Number((value - step).toFixed(8))) {
      const tried = values.with(place, value), state = formulas(...tried);
      if (allowed(state)) {
        values = tried;
        draw(state);
        break;
      }
    }
    slider.value = values[place];
  }));
  form.addEventListener("reset", () => draw(formulas(...(values = [...start]))));
  form.hidden = false;
}
