
// A new installation starts in the browser's time zone.
for (const option of document.querySelectorAll("#setup:not(:has(.error)) #setup-time_zone option")) {
  if (option.value === Intl.DateTimeFormat().resolvedOptions().timeZone) option.selected = true;
}

function closeQuestions(outside) {
  for (const question of document.querySelectorAll(".asking[open]")) {
    if (!question.contains(outside)) question.open = false;
  }
}

document.addEventListener("click", ({ target }) => closeQuestions(target));
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeQuestions(null));
