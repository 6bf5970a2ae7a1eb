// The shader of features.rs.

VARYING vec4 color;
flat VARYING uint id;

#ifdef VERTEX
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 in_color;
void main() {
    vec4 clip = position + vec4(gl_InstanceID % 8, gl_InstanceID / 8, 0.125 * gl_InstanceID, 0.0) / 32.0;
    gl_Position = vec4(clip.x, -clip.y, 2.0 * clip.z - clip.w, clip.w);
    color = in_color;
    id = uint(1000 * gl_InstanceID + gl_VertexID);
}
#else
uniform samplerCube cube;
layout(location = 0) out vec4 plain;
layout(location = 1) out vec4 floats;
layout(location = 2) out uint ids;
layout(location = 3) out vec4 srgb;
void main() {
    plain = color;
    floats = vec4(4.0 * color.xyz - 2.0, gl_FragCoord.z);
    ids = id;
    srgb = vec4(color.zyx, 1.0);
#if defined CUBE
    plain = texture(cube, color.xyz - 0.5);
#elif defined CUBE_LEVEL
    plain = textureLod(cube, color.xyz - 0.5, 7.0 * color.w);
#elif defined DEPTH
    gl_FragDepth = 0.5 * gl_FragCoord.z + 0.7 * color.w - 0.1;
#elif defined DISCARD
    if (fract((gl_FragCoord.x + gl_FragCoord.y) / 16.0) < 0.3) discard;
#endif
}
#endif
