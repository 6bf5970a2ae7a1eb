// The shaders of benches/src/raster/shaders.rs.

VARYING vec3 position, detail;

#ifdef VERTEX
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_detail;
uniform mat4 matrix;
void main() {
    position = in_position;
    detail = in_detail;
    gl_Position = matrix * vec4(in_position, 1.0);
}
#elif defined PHONG
out vec4 color;
void main() {
    vec3 normal = normalize(detail);
    vec3 to_light = normalize(vec3(2.0, 3.0, 2.0) - position);
    float facing = max(dot(normal, to_light), 0.0);
    float mirrored = max(dot(reflect(-to_light, normal), normalize(-position)), 0.0);
    color = vec4(vec3(0.8, 0.6, 0.4) * (0.1 + facing) + 0.5 * pow(mirrored, 32.0), 1.0);
}
#else
uniform sampler2D picture;
out vec4 color;
void main() { color = texture(picture, detail.xy); }
#endif
