// A figure is saved from the page's own copy, so that the page need not hold it twice.
for (const link of document.querySelectorAll("figure a[download]")) {
  const prepare = () => {
    if (link.protocol === "blob:") return;
    const text = new XMLSerializer().serializeToString(link.closest("figure").querySelector("svg"));
    link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  };
  for (const event of ["click", "contextmenu"]) link.addEventListener(event, prepare);
}

// The replays play by themselves. This only stops, starts and sets their clocks.
for (const player of document.querySelectorAll(".player")) {
  const replays = player.querySelectorAll("figure > svg");
  const [button, slider, readout] = player.querySelector(".controls").children;
  const seconds = parseFloat(player.querySelector(".clock").getAttribute("dur"));
  // At the very end of the loop a replay would show its first frame again.
  slider.max = seconds - 0.01;

  const show = time => {
    slider.value = time;
    readout.value = `${time.toFixed(1)} s`;
  };
  const follow = () => {
    if (!replays[0].animationsPaused()) show(replays[0].getCurrentTime() % seconds);
    requestAnimationFrame(follow);
  };
  const set = (playing, time) => {
    for (const replay of replays) {
      if (playing) replay.unpauseAnimations();
      else replay.pauseAnimations();
      replay.setCurrentTime(time);
    }
    button.textContent = playing ? "Pause" : "Play";
    show(time);
  };
  button.addEventListener("click", () => set(replays[0].animationsPaused(), slider.valueAsNumber));
  slider.addEventListener("input", () => set(false, slider.valueAsNumber));
  set(!matchMedia("(prefers-reduced-motion: reduce)").matches, 0);
  follow();
}
