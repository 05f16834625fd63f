// "gridtick dev" adds this to each page. It reloads the page after a build, and shows why a build failed.
// It polls, because a browser holds only six streams open to one server, and each player is a window.

const POLL_MS = 300;
const ownBuild = new URL(import.meta.url).searchParams.get("build");
const banner = document.createElement("pre");
banner.id = "gridtick-dev-problem";
banner.style.cssText = `position: fixed; inset: auto 0 0; z-index: 2147483647; max-height: 40vh; margin: 0;
  padding: 1em; overflow: auto; background: #400; color: #fff; font: 14px monospace; text-align: left;
  white-space: pre-wrap`;

async function poll() {
  const news = await fetch(new URL("news", import.meta.url))
    .then((response) => response.json())
    .catch(() => ({ build: ownBuild, problem: "gridtick dev is not running." }));
  if (news.build !== ownBuild) {
    location.reload();
    return;
  }
  if (banner.textContent !== news.problem) banner.textContent = news.problem;
  if (!news.problem) banner.remove();
  else if (!banner.isConnected) document.body.append(banner);
  setTimeout(poll, POLL_MS);
}

poll();
