/* exported readData, sampleAt */

// Undoes rg_page_array() of export_page.c.
async function unpack({type, width, packed}) {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++)
        bytes[i] = text.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
    const planes = new Uint8Array(await new Response(stream).arrayBuffer());
    const count = planes.length / 4;
    const words = new Uint32Array(count);
    for (let i = 0; i < count; i++) {
        const step = planes[i] | planes[count + i] << 8 | planes[2 * count + i] << 16 |
            planes[3 * count + i] << 24;
        words[i] = (i < width ? 0 : words[i - width]) + (step >>> 1 ^ -(step & 1));
    }
    return new {float: Float32Array, index: Uint32Array, bytes: Uint8Array}[type](words.buffer);
}

// The page's data, with its arrays unpacked.
async function readData(element) {
    const arrays = [];
    const data = JSON.parse(element.textContent, function (key, value) {
        if (value && value.packed)
            arrays.push(unpack(value).then(array => Object.assign(this, {[key]: array})));
        return value;
    });
    await Promise.all(arrays);
    return data;
}

// Where a time falls among the run's evenly spaced samples.
function sampleAt(run, time_s) {
    const length_s = run.to_s - run.from_s;
    const progress = length_s > 0 ? (time_s - run.from_s) / length_s : 0;
    const index = Math.min(Math.floor(progress * run.steps), run.steps - 1);
    return {progress, index, share: progress * run.steps - index};
}
