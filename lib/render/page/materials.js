/* exported Materials */

// The shaders follow lib/render/light.h: radiance is I/F, and the ground is Lunar-Lambert.

const VERTEX_SHADER = `
    #include <shadowmap_pars_vertex>
    attribute float relief, tone;
    attribute vec4 marks;
    varying vec3 vWorld, vLocal, vNormal, vLocalNormal;
    varying vec4 vMarks;
    varying float vRelief, vTone;
    void main() {
        vec4 worldPosition = modelMatrix * vec4(position, 1.0);
        vWorld = worldPosition.xyz;
        vLocal = position;
        vNormal = mat3(modelMatrix) * normal;
        vLocalNormal = normal;
        #ifdef RUTTED
            vRelief = relief;
            vTone = tone;
            vMarks = marks;
        #endif
        #include <shadowmap_vertex>
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`;

const SHARED_SHADER = `
    #include <common>
    #include <packing>
    #include <shadowmap_pars_fragment>
    uniform vec3 sun, albedo;
    uniform float gain, knee;
    uniform sampler2D randoms;
    varying vec3 vWorld, vLocal, vNormal, vLocalNormal;
    varying vec4 vMarks;
    varying float vRelief, vTone;

    // From the sharp map near the target, or else from the wide one.
    float sunlight() {
        vec4 near = vDirectionalShadowCoord[0];
        vec2 size = vec2(SHADOW_SIZE), edge = abs(near.xy - 0.5);
        return max(edge.x, edge.y) < 0.495 && near.z > 0.0 && near.z < 1.0
            ? getShadow(directionalShadowMap[0], size, 0.0, 1.5, near)
            : getShadow(directionalShadowMap[1], size, 0.0, 1.0, vDirectionalShadowCoord[1]);
    }

    float lunarLambert(float mu0, float mu, float phase_cosine) {
        float a = degrees(acos(clamp(phase_cosine, -1.0, 1.0)));
        float weight = clamp(1.0 + a * (-0.019 + a * (2.42e-4 - 1.46e-6 * a)), 0.0, 1.0);
        return mu0 > 0.0 ? 2.0 * weight * mu0 / (mu0 + mu) + (1.0 - weight) * mu0 : 0.0;
    }

    // Of the sunlit plain, which fills what the Sun does not reach.
    vec3 groundGlow() { return albedo * lunarLambert(sun.z, 0.4, 0.3); }

    // Value noise from -1 to 1, and its slopes. A texel holds the four corners of a cell.
    vec3 noise(vec2 at) {
        vec4 c = 2.0 * texture2D(randoms, (floor(at) + 0.5) / RANDOMS_SIZE) - 1.0;
        vec2 f = fract(at), u = f * f * (3.0 - 2.0 * f);
        vec2 rise = vec2(mix(c.y - c.x, c.w - c.z, u.y), mix(c.z - c.x, c.w - c.y, u.x));
        return vec3(mix(mix(c.x, c.y, u.x), mix(c.z, c.w, u.x), u.y), 6.0 * f * (1.0 - f) * rise);
    }

    // Two coordinates across a surface, from the axis that it faces most.
    vec2 across(vec3 at, vec3 facing) {
        vec3 n = abs(facing);
        return n.z >= max(n.x, n.y) ? at.xy : n.x > n.y ? at.yz : at.xz;
    }

    vec4 show(vec3 radiance) {
        vec3 exposed = gain * radiance, over = max(exposed - knee, 0.0) / (1.0 - knee);
        vec3 light = min(exposed, knee) + (1.0 - knee) * over / (1.0 + over);
        return LinearTosRGB(vec4(light, 1.0));
    }`;

const REGOLITH_SHADER = `
    uniform float rockTone;
    uniform vec3 field; // picks one of the marks, or none
    uniform sampler2D colourMap;

    // Shade and slopes of clods and hummocks, over the six octaves above the size of a pixel.
    vec3 grain(vec2 at, float pixel_m) {
        float level = max(log2(1.2 * pixel_m), -8.0), first = floor(level);
        vec3 sum = vec3(0.0);
        for (int i = 0; i < 7; i++) {
            float octave = first + float(i), above = octave + 1.0 - level;
            float c = cos(2.4 * octave), s = sin(2.4 * octave);
            mat2 turn = mat2(c, s, -s, c);
            vec3 wave = noise(turn * at * exp2(-octave));
            float slope = mix(0.075, 0.014, smoothstep(-8.0, -2.0, octave));
            sum += clamp(min(above, 7.0 - above), 0.0, 1.0) *
                vec3(0.04 * wave.x, slope * (wave.yz * turn));
        }
        return sum;
    }

    void main() {
        vec3 toEye = normalize(cameraPosition - vWorld), dx = dFdx(vWorld), dy = dFdy(vWorld);
        vec3 n = normalize(cross(dx, dy));
        float pixel_m = sqrt(length(cross(dx, dy))), tone = rockTone;
        #ifdef RUTTED
            n = normalize(vNormal);
        #endif
        vec3 texture = grain(across(vWorld, n), pixel_m);
        #ifdef RUTTED
            tone = vTone * mix(1.0, 0.9, vMarks.w);
            // The relief's own slope, true to whatever the wheels have pressed so far.
            vec2 rise = vec2(dFdx(vRelief), dFdy(vRelief));
            float area = dx.x * dy.y - dx.y * dy.x;
            vec2 slope = vec2(rise.x * dy.y - rise.y * dx.y, rise.y * dx.x - rise.x * dy.x) *
                area / (area * area + 1e-30);
            n = normalize(n / n.z - vec3(slope, 0.0));
            texture *= mix(1.0, 0.5, vMarks.w);
        #endif
        float lit = sunlight() * smoothstep(-0.02, 0.02, dot(n, sun));
        // The grain stands for much that is finer still, so it dims the light but never quite ends it.
        float mu0 = max(dot(n, sun), 0.01), tilt = dot(texture.yz, sun.xy) / (mu0 + 0.1);
        float direct = lunarLambert(mu0 * (1.0 - tilt * inversesqrt(1.0 + tilt * tilt)),
            max(dot(n, toEye), 0.1), dot(sun, toEye));
        vec3 fill = groundGlow() * (0.18 + 0.5 * (1.0 - n.z));
        gl_FragColor = show(tone * albedo * (1.0 + texture.x) * (lit * direct + fill));
        #ifdef RUTTED
            if (vMarks.w > 0.5 && field != vec3(0.0)) {
                float share = dot(vMarks.xyz, field) / vMarks.w;
                vec3 paint = texture2D(colourMap, vec2(share, 0.5)).rgb;
                gl_FragColor.rgb = paint * (0.75 + 0.5 * gl_FragColor.g);
            }
        #endif
    }`;

// glTF's metallic-roughness model, under the Sun and over a glowing plain.
const VEHICLE_SHADER = `
    uniform vec3 colour, emission;
    uniform float metallic, roughness;

    // Two slopes from -0.5 to 0.5, the same all over a cell.
    vec2 facet(vec2 at) { return texture2D(randoms, (floor(at) + 0.5) / RANDOMS_SIZE).xw - 0.5; }

    void main() {
        vec3 toEye = normalize(cameraPosition - vWorld), n = normalize(vNormal);
        vec3 base = colour;
        vec2 at = across(vLocal, vLocalNormal);
        float lit = sunlight() * smoothstep(0.0, 0.08, dot(n, sun));
        #ifdef FOIL
            vec2 bent = at + 0.03 * noise(at * 13.0).yz;
            vec2 crease = facet(bent * mat2(14.0, 9.0, -7.0, 23.0)) +
                0.7 * facet(at * mat2(41.0, -29.0, 17.0, 53.0) + noise(at * 23.0).yz);
            n = normalize(n + 0.2 * vec3(crease.x, crease.x - crease.y, crease.y));
        #endif
        #ifdef CELLS
            vec2 cell = at / vec2(0.08, 0.06), gap = abs(fract(cell) - 0.5), blur = fwidth(cell);
            vec2 lines = clamp((gap - 0.48) / blur + 0.5, 0.0, 1.0) * min(0.04 / blur, 1.0);
            base = mix(base, vec3(0.25), max(lines.x, lines.y));
        #endif
        vec3 halfway = normalize(sun + toEye);
        float nl = max(dot(n, sun), 0.0), nv = max(dot(n, toEye), 0.02), nh = dot(n, halfway);
        float a2 = pow(max(roughness, 0.12), 4.0);
        float lobe = a2 / pow2(nh * nh * (a2 - 1.0) + 1.0) /
            ((nl + sqrt(mix(nl * nl, 1.0, a2))) * (nv + sqrt(mix(nv * nv, 1.0, a2))));
        vec3 f0 = mix(vec3(0.04), base, metallic), diffuse = base * (1.0 - metallic);
        vec3 fresnel = mix(f0, vec3(1.0), pow(1.0 - saturate(dot(halfway, toEye)), 5.0));
        float spread = 0.03 + 1.6 * roughness * roughness;
        float mirrored = 1.0 - smoothstep(-spread, spread, reflect(-toEye, n).z);
        vec3 fill = diffuse * (0.55 - 0.45 * n.z) + f0 * mix(0.12, 1.0, mirrored);
        gl_FragColor = show(lit * nl * (diffuse + lobe * fresnel) + fill * groundGlow() + emission);
    }`;

// Ocean, land and cloud, in the phase that the Sun gives.
const EARTH_SHADER = `
    void main() {
        vec2 at = vLocal.yz * 3.0 + vLocal.x;
        float land = noise(at).x + 0.4 * noise(at * 2.7).x;
        float cloud = noise(at * vec2(1.3, 3.1) + 40.0).x + 0.6 * noise(at * 5.3).x;
        vec3 colour = mix(vec3(0.02, 0.05, 0.14), vec3(0.12, 0.1, 0.05), smoothstep(0.3, 0.4, land));
        colour = mix(colour, vec3(0.5), smoothstep(0.0, 0.9, cloud));
        gl_FragColor = show(colour * max(dot(normalize(vNormal), sun), 0.0));
    }`;

const RANDOMS_SIZE = 256;

function randomTexture() {
    let state = 1;
    const values = Uint8Array.from({length: RANDOMS_SIZE ** 2}, () => {
        state = Math.imul(state, 1664525) + 1013904223;
        return state >>> 24;
    });
    const corners = Uint8Array.from({length: 4 * values.length}, (_, i) => {
        const x = (i >> 2) + (i & 1), y = Math.floor(i / 4 / RANDOMS_SIZE) + (i >> 1 & 1);
        return values[y % RANDOMS_SIZE * RANDOMS_SIZE + x % RANDOMS_SIZE];
    });
    const texture = new THREE.DataTexture(corners, RANDOMS_SIZE, RANDOMS_SIZE, THREE.RGBAFormat);
    texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
    return texture;
}

class Materials {
    constructor(data, shadowSize) {
        const colours = Uint8Array.from(data.colour_map.flatMap(rgb => [...rgb, 255]));
        const colourMap = new THREE.DataTexture(colours, colours.length / 4, 1, THREE.RGBAFormat);
        colourMap.magFilter = colourMap.minFilter = THREE.LinearFilter;
        this.sizes = {SHADOW_SIZE: `${shadowSize}.0`, RANDOMS_SIZE: `${RANDOMS_SIZE}.0`};
        this.shared = {
            sun: {value: new THREE.Vector3()},
            gain: {value: 1},
            field: {value: new THREE.Vector3()},
            knee: {value: data.tone_knee},
            albedo: {value: data.albedo},
            randoms: {value: randomTexture()},
            colourMap: {value: colourMap},
        };
    }

    make(shader, variant, values) {
        const uniforms = {...THREE.UniformsUtils.clone(THREE.UniformsLib.lights), ...this.shared};
        for (const [name, value] of Object.entries(values))
            uniforms[name] = {value};
        return new THREE.ShaderMaterial({
            vertexShader: VERTEX_SHADER,
            fragmentShader: SHARED_SHADER + shader,
            defines: {...this.sizes, [variant]: true},
            extensions: {derivatives: true},
            lights: true,
            uniforms,
        });
    }

    ground() {
        return this.make(REGOLITH_SHADER, 'RUTTED', {});
    }

    rock(rockTone) {
        return this.make(REGOLITH_SHADER, 'PLAIN', {rockTone});
    }

    vehicle({finish, ...values}) {
        return this.make(VEHICLE_SHADER, finish.toUpperCase(), values);
    }

    earth() {
        return this.make(EARTH_SHADER, 'PLAIN', {});
    }
}
