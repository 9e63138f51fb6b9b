// Says how far a page has got, and scrolls on, since some pages load only what comes into sight.
(wanted) => {
  const text = document.body?.innerText ?? "";
  const letters = text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const showsAll = wanted.length > 0 && wanted.every((part) => letters.includes(part));
  if (wanted.length > 0 && !showsAll) window.scrollBy({ top: window.innerHeight, behavior: "instant" });
  return { length: text.length, isParsed: document.readyState !== "loading", showsAll };
}
