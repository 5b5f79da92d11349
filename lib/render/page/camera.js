/* exported Rig */

const UP = new THREE.Vector3(0, 0, 1);
// Turns a camera of three.js, which looks along -z, to look along x with z up.
const LOOK_ALONG_X = new THREE.Quaternion(0.5, -0.5, -0.5, 0.5);
const MOUNTED_FOCUS_M = 3;
const CLEARANCE_PER_DISTANCE = 0.02;
const FARTHEST_PER_GROUND_RADIUS = 0.5;

// The camera: one of render's own to start with, which the user then orbits. Its eye and target
// are given in the frame that follows the chassis's position and heading, or on the map; or else
// it is mounted on a body.
class Rig {
    constructor(world, canvas, onChange) {
        this.world = world;
        this.camera = new THREE.PerspectiveCamera();
        this.camera.up.copy(UP);
        this.controls = Object.assign(new THREE.OrbitControls(this.camera, canvas), {
            enableKeys: false,
            minDistance: 0.2,
            maxDistance: FARTHEST_PER_GROUND_RADIUS * world.ground.mesh.geometry.boundingSphere.radius,
        });
        this.controls.addEventListener('change', onChange);
        this.target = this.controls.target;
    }

    choose(view) {
        this.view = view;
        this.controls.enabled = !view.mount;
        this.frame = new THREE.Matrix4();
        if (!view.mount) {
            this.camera.position.fromArray(view.eye_m);
            this.target.fromArray(view.target_m);
        }
    }

    follow() {
        const [chassis] = this.world.bodies;
        const ahead = new THREE.Vector3(1, 0, 0).applyQuaternion(chassis.quaternion);
        const frame = new THREE.Matrix4().makeRotationZ(Math.atan2(ahead.y, ahead.x))
            .setPosition(chassis.position);
        const move = new THREE.Matrix4().getInverse(this.frame).premultiply(frame);
        this.camera.position.applyMatrix4(move);
        this.target.applyMatrix4(move);
        this.frame = frame;
    }

    ride({body, mount}) {
        const carrier = this.world.bodies[body], {position, quaternion} = this.camera;
        carrier.getWorldQuaternion(quaternion).multiply(new THREE.Quaternion().fromArray(mount, 3));
        carrier.localToWorld(position.fromArray(mount));
        this.target.set(MOUNTED_FOCUS_M, 0, 0).applyQuaternion(quaternion).add(position);
        quaternion.multiply(LOOK_ALONG_X);
    }

    // The camera to draw with. It is lifted out of the ground without moving the user's own.
    place(aspect) {
        const {view, camera} = this;
        this.world.scene.updateMatrixWorld();
        if (view.mount)
            this.ride(view);
        else if (view.follows)
            this.follow();
        const placed = camera.clone();
        if (!view.mount) {
            const clearance_m = CLEARANCE_PER_DISTANCE * camera.position.distanceTo(this.target);
            const lowest_m = this.world.ground.heightAt(camera.position) + clearance_m;
            placed.position.z = Math.max(camera.position.z, lowest_m);
            placed.lookAt(this.target);
            camera.lookAt(this.target);
            camera.updateMatrix();
        }
        // A window of any shape shows at least the middle square of the picture that was asked for.
        const half = Math.tan(view.field_of_view_rad / 2) / Math.max(this.world.data.aspect, 1);
        placed.fov = camera.fov = THREE.Math.radToDeg(2 * Math.atan(half / Math.min(aspect, 1)));
        placed.aspect = aspect;
        return placed;
    }
}
