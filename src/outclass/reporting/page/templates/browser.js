for (const browser of document.querySelectorAll(".browser")) {
  const form = browser.querySelector("form"), menus = [...form.querySelectorAll("select")];
  const show = () => {
    let shown = 0;
    const right = [0, 0];
    for (const sentence of browser.querySelectorAll(".case")) {
      const answers = [...sentence.querySelectorAll("[data-method]")];
      const pair = menus.map(menu => answers.find(answer => answer.dataset.method === menu.value));
      for (const answer of answers) answer.hidden = !pair.includes(answer);
      sentence.hidden = pair.includes(undefined) || pair[0].dataset.opinion === pair[1].dataset.opinion;
      if (sentence.hidden) continue;
      shown += 1;
      pair.forEach((answer, side) => { right[side] += answer.querySelector(".right") ? 1 : 0; });
    }
    const [first, second] = menus.map(menu => menu.selectedOptions[0].text);
    form.querySelector("output").textContent = shown
      ? `They disagree on ${shown}: ${first} is right on ${right[0]}, ${second} on ${right[1]}.`
      : "They agree on all of these sentences.";
  };
  form.addEventListener("change", show);
  form.hidden = false;
  show();
}
