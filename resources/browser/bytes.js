// Returns the file that the browser is showing, such as a PDF, in base64, or null if it is larger than `most`.
async (most) => {
  const file = await (await fetch(location.href, { cache: "force-cache" })).blob();
  if (file.size > most) return null;
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(file);
  });
  return reader.result.slice(reader.result.lastIndexOf(",") + 1);
}
