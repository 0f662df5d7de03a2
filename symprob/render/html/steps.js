// Steps are hidden only from here, so that all of them show without scripts, and in print.
{
  const steps = [...document.querySelectorAll(".step")];
  const button = (name) => document.getElementById(name);
  let shown = 0;

  const show = (count, follow) => {
    shown = Math.max(0, Math.min(steps.length, count));
    steps.forEach((step, place) => {
      step.classList.toggle("waiting", place >= shown);
      step.classList.toggle("latest", follow && place === shown - 1);
    });
    button("back").disabled = shown === 0;
    button("next").disabled = button("all").disabled = shown === steps.length;
    if (follow) steps[shown - 1]?.scrollIntoView({ block: "nearest" });
  };

  const actions = {
    back: () => show(shown - 1, true),
    next: () => show(shown + 1, true),
    all: () => show(steps.length, false),
    theme: () => {
      const root = document.documentElement;
      const dark = root.className ? root.className === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      root.className = dark ? "light" : "dark";
    },
  };
  // Page Up and Page Down are what a presenter's remote sends.
  const keys = { ArrowRight: "next", Space: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back" };
  const letters = { a: "all", t: "theme", "ф": "all", "е": "theme" };

  addEventListener("keydown", (event) => {
    const name = keys[event.key === " " ? "Space" : event.key] ?? letters[event.key.toLowerCase()];
    const taken = event.target.matches?.(event.key === " " ? "button" : "input") && !(event.key.toLowerCase() in letters);
    if (!name || taken || button(name).disabled || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[name]();
  });
  for (const [name, action] of Object.entries(actions)) {
    button(name).onclick = action;
    button(name).hidden = name !== "theme" && !steps.length;
  }
  document.querySelector("nav").hidden = false;
  show(0, false);
}
