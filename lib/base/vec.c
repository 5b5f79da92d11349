#include "base/vec.h"

rg_mat3 rg_rotation_about(rg_vec3 axis, double angle_rad)
{
    rg_vec3 part = rg_scale(axis, sin(angle_rad / 2));
    return rg_rotation_from_quat((rg_quat){cos(angle_rad / 2), part.x, part.y, part.z});
}

rg_mat3 rg_rotation_to_axis(rg_vec3 axis)
{
    const rg_vec3 z = rg_normalize(axis);
    const rg_vec3 y = z.x == 0 && z.y == 0 ? rg_vec(0, 1, 0) : rg_normalize(rg_vec(-z.y, z.x, 0));
    return (rg_mat3){rg_cross(y, z), y, z};
}

rg_mat3 rg_rotation_from_rpy(rg_vec3 rpy_rad)
{
    rg_mat3 roll = rg_rotation_about(rg_vec(1, 0, 0), rpy_rad.x);
    rg_mat3 pitch = rg_rotation_about(rg_vec(0, 1, 0), rpy_rad.y);
    rg_mat3 yaw = rg_rotation_about(rg_vec(0, 0, 1), rpy_rad.z);
    return rg_mat3_mul(yaw, rg_mat3_mul(pitch, roll));
}

rg_vec3 rg_rotation_to_rpy(rg_mat3 rotation)
{
    double cos_pitch = hypot(rotation.x.x, rotation.x.y);
    double pitch_rad = atan2(-rotation.x.z, cos_pitch);
    /* Nose straight up or down, roll and yaw are one turn: call it yaw. */
    if (cos_pitch < 1e-9)
        return rg_vec(0, pitch_rad, atan2(-rotation.y.x, rotation.y.y));
    return rg_vec(atan2(rotation.y.z, rotation.z.z), pitch_rad, atan2(rotation.x.y, rotation.x.x));
}

rg_mat3 rg_rotation_from_quat(rg_quat q)
{
    double s = 2 / (q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
    double xx = s * q.x * q.x, yy = s * q.y * q.y, zz = s * q.z * q.z;
    double xy = s * q.x * q.y, xz = s * q.x * q.z, yz = s * q.y * q.z;
    double wx = s * q.w * q.x, wy = s * q.w * q.y, wz = s * q.w * q.z;
    return (rg_mat3){{1 - yy - zz, xy + wz, xz - wy},
                     {xy - wz, 1 - xx - zz, yz + wx},
                     {xz + wy, yz - wx, 1 - xx - yy}};
}

static rg_quat normalize(rg_quat q)
{
    double s = copysign(1 / sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z), q.w);
    return (rg_quat){s * q.w, s * q.x, s * q.y, s * q.z};
}

/* Shepperd's method: each form is the quaternion times one of its parts; take a large one. */
rg_quat rg_rotation_to_quat(rg_mat3 rotation)
{
    const rg_vec3 x = rotation.x, y = rotation.y, z = rotation.z;
    if (x.x + y.y + z.z > 0)
        return normalize((rg_quat){1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x});
    if (x.x >= y.y && x.x >= z.z)
        return normalize((rg_quat){y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z});
    if (y.y >= z.z)
        return normalize((rg_quat){z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y});
    return normalize((rg_quat){x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z});
}

rg_quat rg_quat_blend(rg_quat from, rg_quat to, double share)
{
    double s = from.w * to.w + from.x * to.x + from.y * to.y + from.z * to.z < 0 ? -1 : 1;
    return normalize((rg_quat){rg_lerp(from.w, s * to.w, share), rg_lerp(from.x, s * to.x, share),
                               rg_lerp(from.y, s * to.y, share), rg_lerp(from.z, s * to.z, share)});
}
