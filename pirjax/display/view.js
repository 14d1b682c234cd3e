// Hovering over a value lights up its definition and its uses. One listener serves every view.
if (!window.pirjaxHover) {
  window.pirjaxHover = true;
  let lit = [];
  document.addEventListener("mouseover", (event) => {
    const value = event.target.closest?.(".pirjax [data-v]");
    for (const each of lit) each.classList.remove("lit");
    lit = value ? value.closest(".code").querySelectorAll(`[data-v="${value.dataset.v}"]`) : [];
    for (const each of lit) each.classList.add("lit");
  });
}
