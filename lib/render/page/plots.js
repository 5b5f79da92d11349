/* exported Plots, add, format */
/* global sampleAt */

// Okabe and Ito's colours, which colour-blind readers tell apart, brightest first.
const SERIES_COLOURS = ['#56b4e9', '#e69f00', '#00b585', '#cc79a7', '#f0e442', '#d55e00', '#2a8ed0',
    '#e9ebee'];
const SHORT_WINDOW_PX = 700;
const SVG = 'http://www.w3.org/2000/svg';

// Appends an element. Text goes in as text, whatever it holds.
function add(parent, tag, properties = {}, style = {}) {
    const element = Object.assign(document.createElement(tag), properties);
    Object.assign(element.style, style);
    return parent.appendChild(element);
}

// To about three digits of `scale`.
function format(value, scale) {
    const digits = THREE.Math.clamp(2 - Math.floor(Math.log10(scale || 1)), 0, 6);
    return value.toFixed(digits).replace(/^-([0.]*)$/, '$1').replace('-', '−');
}

// Round numbers within a range, at most `count` steps of them.
function ticks(low, high, count) {
    const rough = (high - low || 1) / count, power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
    const first = Math.ceil(low / step), length = Math.floor(high / step) - first + 1;
    return Array.from({length}, (_, i) => Number(((first + i) * step).toPrecision(9)));
}

const colourOf = index => SERIES_COLOURS[index % SERIES_COLOURS.length];
const percent = share => `${100 * share}%`;

// A series has three numbers a sample: its value, and the least and the most since the last.
function drawSeries(svg, samples, colour) {
    const points = [];
    for (let i = 0; 3 * i < samples.length; i++) {
        const [value, least, most] = samples.subarray(3 * i, 3 * i + 3);
        const before = samples[3 * Math.max(i - 1, 0)];
        for (const peak of [least, most])
            if ((peak - before) * (peak - value) > 0)
                points.push(`${i - 0.5},${-peak}`);
        points.push(`${i},${-value}`);
    }
    const path = svg.appendChild(document.createElementNS(SVG, 'path'));
    path.setAttribute('d', `M${points.join(' ')}`);
    path.setAttribute('stroke', colour);
}

// The telemetry, on one axis of time. Dragging on a plot seeks.
class Plots {
    constructor(panel, run, onSeek) {
        Object.assign(this, {panel, run, onSeek, readouts: []});
        const legend = add(panel, 'p', {className: 'legend'});
        run.wheels.forEach((name, i) => add(legend, 'span', {textContent: name}, {color: colourOf(i)}));
        run.plots.forEach(plot => this.addPlot(plot));
        const times = add(panel, 'div', {className: 'times'});
        for (const time_s of ticks(run.from_s, run.to_s, 5))
            add(times, 'span', {textContent: `${time_s} s`}, {left: percent(sampleAt(run, time_s).progress)});
    }

    addPlot({name, unit, least_span, series}) {
        const values = series.flatMap(({samples}) => Array.from(samples));
        const low = values.reduce((a, b) => Math.min(a, b), 0);
        const high = values.reduce((a, b) => Math.max(a, b), Math.max(low + least_span, 0));

        const section = add(this.panel, 'section');
        const heading = add(section, 'h2', {textContent: name});
        add(heading, 'small', {textContent: unit});
        const chart = add(section, 'div', {className: 'chart'});
        for (const level of ticks(low, high, innerHeight < SHORT_WINDOW_PX ? 2.5 : 4.5))
            add(chart, 'div', {className: 'tick'}, {top: percent((high - level) / (high - low))})
                .dataset.label = String(level).replace('-', '−');
        const svg = chart.appendChild(document.createElementNS(SVG, 'svg'));
        svg.setAttribute('viewBox', `0 ${-high} ${this.run.steps} ${high - low}`);
        svg.setAttribute('preserveAspectRatio', 'none');
        series.forEach(({label, wheel, samples}, i) => {
            const color = wheel ? colourOf(i) : colourOf(SERIES_COLOURS.length - 1 - 3 * i);
            drawSeries(svg, samples, color);
            const element = add(heading, 'span', {title: wheel || label}, {color});
            this.readouts.push({element, label, samples, scale: Math.max(high, -low)});
        });

        chart.onpointerdown = event => {
            chart.setPointerCapture(event.pointerId);
            chart.onpointermove(event);
        };
        chart.onpointermove = ({pointerId, clientX}) => {
            const {left, width} = chart.getBoundingClientRect();
            if (chart.hasPointerCapture(pointerId))
                this.onSeek(THREE.Math.lerp(this.run.from_s, this.run.to_s, (clientX - left) / width));
        };
    }

    seek(time_s) {
        const {progress, index, share} = sampleAt(this.run, time_s);
        this.panel.style.setProperty('--progress', percent(progress));
        for (const {element, label, samples, scale} of this.readouts) {
            const value = THREE.Math.lerp(samples[3 * index], samples[3 * index + 3], share);
            element.textContent = `${label} ${format(value, scale)}`.trim();
        }
    }
}
