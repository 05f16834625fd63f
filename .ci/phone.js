// What browser tests do with a phone: its two shapes, fingers, and a check of the layout.

/** Options for openPage. */
export const phones = {
  upright: { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true },
  sideways: { viewport: { width: 667, height: 320 }, hasTouch: true, isMobile: true },
};

/** Returns a function that puts fingers at the given points, and lifts them all when given none. */
export async function fingersOn(page) {
  const screen = await page.context().newCDPSession(page);
  return (...points) => {
    const type = points.length > 0 ? "touchStart" : "touchEnd";
    const touchPoints = points.map((point, id) => ({ ...point, id }));
    return screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}

/** Taps an element twice, so that the browser counts it as a double tap. */
export async function doubleTap(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
  const screen = await page.context().newCDPSession(page);
  // The times are given, so a slow machine cannot pull the taps apart.
  let timestamp = Date.now() / 1000;
  for (let tap = 0; tap < 2; tap++) {
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    timestamp += 0.06;
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
    timestamp += 0.06;
  }
}

/** The point at which a thumb pushes the stick in a direction. */
export async function onStick(page, dx, dy) {
  const { x, y, width } = await page.locator(".gridtick-stick").boundingBox();
  return { x: x + width / 2 + dx * 38, y: y + width / 2 + dy * 38 };
}

/**
 * Lists the buttons that are too small for a finger or for their text, and which of the panels
 * overlap or leave the screen. `panels` is a selector. A page with no panels may scroll down.
 */
export function layoutFaults(page, panels = ":not(*)") {
  return page.evaluate((panels) => {
    const { clientWidth, clientHeight, scrollWidth } = document.documentElement;
    const shown = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
    const name = (e) => e.id || e.className || e.textContent || e.tagName;
    const faults = scrollWidth > clientWidth ? ["the page scrolls sideways"] : [];
    for (const button of shown("button")) {
      if (button.offsetHeight < 40) faults.push(`${name(button)} is ${button.offsetHeight} px high`);
      if (button.scrollWidth > button.clientWidth) faults.push(`${name(button)} cuts its text`);
    }
    const boxes = shown(panels).map((e) => ({ name: name(e), ...e.getBoundingClientRect().toJSON() }));
    for (const [i, a] of boxes.entries()) {
      if (a.left < 0 || a.top < 0 || a.right > clientWidth + 1 || a.bottom > clientHeight + 1) {
        faults.push(`${a.name} is off screen`);
      }
      for (const b of boxes.slice(i + 1)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 1) faults.push(`${a.name} overlaps ${b.name}`);
      }
    }
    return faults;
  }, panels);
}
