/* global Plots, Rig, World, add, format, readData */

const RATES = [0.25, 1, 2, 5, 10, 50];
const KEY_STEP = 0.01; // of the run's length
const MOST_PIXEL_RATIO = 2;

const byId = id => document.getElementById(id);

// Draws only when something has changed, so that a page at rest costs nothing.
class Viewer {
    constructor(data) {
        this.data = data;
        this.canvas = byId('view');
        this.world = new World(data, this.canvas);
        this.rig = new Rig(this.world, this.canvas, () => this.redraw());
        this.offer('cameras', data.cameras, view => this.rig.choose(view));
        this.offer('lights', data.lights, light => this.world.setLight(light));
        byId('fields').hidden = !data.run;
        if (data.run)
            this.addRun(data.run);
        new ResizeObserver(() => this.redraw()).observe(this.canvas);
        this.canvas.addEventListener('webglcontextrestored', () => this.redraw());
    }

    offer(id, {choices, first}, onChoose) {
        const buttons = choices.map((choice, index) => add(byId(id), 'button', {
            textContent: choice.name,
            onclick: () => {
                buttons.forEach((button, i) => button.setAttribute('aria-pressed', i === index));
                onChoose(choice, index);
                this.redraw();
            },
        }));
        buttons[first].click();
    }

    addRun(run) {
        byId('plots').hidden = byId('transport').hidden = false;
        this.plots = new Plots(byId('plots'), run, time_s => this.seek(time_s));
        const colours = this.data.colour_map.map(rgb => `rgb(${rgb})`);
        document.querySelector('#scale div').style.background = `linear-gradient(90deg, ${colours})`;
        const choices = [{name: 'plain'}, ...run.ruts.fields];
        this.offer('fields', {choices, first: run.field}, (field, index) => {
            this.world.setField(index);
            byId('scale').hidden = !index;
            if (index) {
                document.querySelector('figcaption').textContent = `Peak ${field.name}, ${field.unit}`;
                byId('most').textContent = format(field.most, field.most);
            }
        });

        for (const rate of [...new Set([...RATES, run.speedup])].sort((a, b) => a - b))
            add(byId('rate'), 'option',
                {value: rate, textContent: `${rate}×`, selected: rate === run.speedup});
        Object.assign(byId('scrub'), {min: run.from_s, max: run.to_s});
        byId('scrub').oninput = ({target}) => this.seek(target.valueAsNumber);
        byId('play').onclick = () => this.play(!this.playing);
        document.onkeydown = event => this.onKey(event);
        this.seek(run.time_s);
    }

    onKey(event) {
        const {from_s, to_s} = this.data.run, step_s = KEY_STEP * (to_s - from_s);
        const times = {ArrowLeft: this.time_s - step_s, ArrowRight: this.time_s + step_s,
            Home: from_s, End: to_s};
        if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches('select'))
            return;
        if (event.key in times)
            this.seek(times[event.key]);
        else if (event.key === ' ' && !event.target.matches('button:focus-visible'))
            this.play(!this.playing);
        else
            return;
        event.preventDefault();
    }

    play(playing) {
        if (playing && this.time_s >= this.data.run.to_s)
            this.seek(this.data.run.from_s);
        this.playing = playing;
        this.drawn_ms = performance.now();
        byId('play').setAttribute('aria-pressed', playing);
        this.redraw();
    }

    seek(time_s) {
        const {from_s, to_s} = this.data.run;
        this.time_s = THREE.Math.clamp(time_s, from_s, to_s);
        const end = to_s.toFixed(1);
        byId('clock').value = `${this.time_s.toFixed(1).padStart(end.length, '\u2007')} / ${end} s`;
        byId('scrub').value = this.time_s;
        this.world.seek(this.time_s);
        this.plots.seek(this.time_s);
        this.redraw();
    }

    redraw() {
        if (!this.frameRequest)
            this.frameRequest = requestAnimationFrame(() => this.draw());
    }

    draw() {
        this.frameRequest = null;
        if (this.playing) {
            const now_ms = performance.now();
            this.seek(this.time_s + byId('rate').value * (now_ms - this.drawn_ms) / 1000);
            this.drawn_ms = now_ms;
            if (this.time_s >= this.data.run.to_s)
                this.play(false);
        }
        const {clientWidth, clientHeight} = this.canvas;
        const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
        const width = Math.round(ratio * clientWidth), height = Math.round(ratio * clientHeight);
        if (!width || !height)
            return;
        if (width !== this.canvas.width || height !== this.canvas.height)
            this.world.renderer.setSize(width, height, false);
        this.world.draw(this.rig.place(width / height), this.rig.target);
        byId('notice').hidden = true;
    }
}

byId('title').textContent = document.title;
readData(byId('data')).then(data => {
    byId('about').textContent = data.about;
    window.viewer = new Viewer(data);
}).catch(error => {
    byId('notice').textContent = `This page needs a browser of 2023 or later, with WebGL. ${error}`;
    throw error;
});
