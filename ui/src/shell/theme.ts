const key = "headwater.theme";
const root = document.documentElement;

/** Until someone chooses, the theme is the system's. */
export function restoreTheme(): void {
  const chosen = localStorage.getItem(key);
  if (chosen) root.dataset.theme = chosen;
}

export function switchTheme(): void {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem(key, dark ? "light" : "dark");
  restoreTheme();
}
