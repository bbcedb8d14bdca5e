// Follows an unfinished evaluation, and shows its findings when they are there.

async function follow() {
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById("evaluation");
    if (fresh) document.getElementById("evaluation").replaceWith(fresh);
  } finally {
    if (document.querySelector("#evaluation[data-unfinished]")) setTimeout(follow, 1000);
  }
}

setTimeout(follow, 1000);
