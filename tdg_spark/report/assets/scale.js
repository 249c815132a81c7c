// The stretch of time in sight, and the gestures that move it. The day d covers d to d + 1.

class Scale {
  static FEWEST_DAYS = 5;
  static LIMITS = [dayOf(1, 0, 1), dayOf(10000, 0, 1)];

  constructor(onMove) {
    Object.assign(this, { onMove, first: 0, days: 1 });
  }

  get last() {
    return this.first + this.days;
  }

  /** Where a moment lies: 0 at the left edge and 1 at the right. */
  at(day) {
    return (day - this.first) / this.days;
  }

  /** Whether any of some inclusive bounds is in sight. */
  meets(first, last) {
    return last + 1 > this.first && first < this.last;
  }

  set(first, days) {
    const [least, most] = Scale.LIMITS;
    this.days = clamp(days, Scale.FEWEST_DAYS, most - least);
    this.first = clamp(first, least, most - this.days);
    this.onMove();
  }

  /** Show all these days. With none, stay. */
  fit(days) {
    const known = extent(days);
    if (!known) return this.onMove();
    const [first, last] = [known[0], known[1] + 1];
    const margin = Math.max((last - first) * 0.05, 3);
    this.set(first - margin, last - first + 2 * margin);
  }

  pan(fraction) {
    this.set(this.first + fraction * this.days, this.days);
  }

  /** Keep the moment at the fraction `pivot` where it is. */
  zoom(factor, pivot) {
    const days = Math.max(this.days / factor, Scale.FEWEST_DAYS);
    this.set(this.first + pivot * (this.days - days), days);
  }

  /** Pan and zoom by pointer over `area`, whose time runs along `axis`. */
  listen(area, axis) {
    const width = () => axis.clientWidth;
    const fraction = ({ clientX }) => (clientX - axis.getBoundingClientRect().left) / width();
    area.addEventListener("wheel", (wheel) => this.turn(wheel, axis, fraction(wheel)), {
      passive: false,
    });
    let [grip, dragged] = [null, false];
    area.addEventListener("pointerdown", (press) => {
      const onTrack = press.button === 0 && fraction(press) >= 0 && fraction(press) <= 1;
      [grip, dragged] = [onTrack ? press.clientX : null, false];
    });
    addEventListener("pointermove", ({ clientX, buttons, pointerId }) => {
      if (!buttons) grip = null;
      if (grip === null || (!dragged && Math.abs(clientX - grip) < 4)) return;
      area.setPointerCapture(pointerId);
      this.pan((grip - clientX) / width());
      [grip, dragged] = [clientX, true];
    });
    addEventListener("pointerup", () => (grip = null));
  }

  turn(wheel, axis, pivot) {
    const pixels = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const sideways = wheel.shiftKey || Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY);
    if (sideways) {
      this.pan((pixels * (wheel.deltaX || wheel.deltaY)) / axis.clientWidth);
    } else if (wheel.ctrlKey || wheel.metaKey || axis.contains(wheel.target)) {
      this.zoom(Math.exp(-clamp(pixels * wheel.deltaY, -60, 60) / 150), clamp(pivot, 0, 1));
    } else {
      return;
    }
    wheel.preventDefault();
  }
}
