// Readies a page for its picture.
async () => {
  window.scrollTo({ top: 0, left: 0, behavior: "instant" });
  for (const element of document.querySelectorAll("body *")) {
    // In print, what floats over the screen would cover the text of every sheet.
    const position = getComputedStyle(element).position;
    if (position === "fixed") element.style.setProperty("position", "absolute", "important");
    if (position === "sticky") element.style.setProperty("position", "static", "important");
  }
  // What scrolls inside the page, and holds most of its text, would be cut off at the first screen.
  const most = document.body.innerText.length / 2;
  for (const element of document.querySelectorAll("html, body, body *")) {
    const isCut = element.scrollHeight > element.clientHeight + 1 && getComputedStyle(element).overflowY !== "visible";
    if (!isCut || !(element.innerText?.length > most)) continue;
    for (let box = element; box; box = box.parentElement) {
      box.style.setProperty("overflow", "visible", "important");
      box.style.setProperty("height", "auto", "important");
      box.style.setProperty("max-height", "none", "important");
    }
  }
  const images = [...document.images];
  for (const image of images) image.loading = "eager";
  const loaded = Promise.allSettled([document.fonts.ready, ...images.map((image) => image.decode())]);
  await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, 3000))]);
}
