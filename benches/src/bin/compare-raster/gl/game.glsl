// The shaders of raster/examples/arena/shaders.rs, and those of its sprites.

struct Lamp { vec3 position, color; };
layout(std140, binding = 0) uniform World {
    mat4 clip_from_world, world_from_pixel, sun_from_world, shadow_from_world;
    vec3 eye, to_sun, texel_size;
    Lamp lamps[8];
};

#ifdef VERTEX
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec3 in_tangent;
layout(location = 3) in vec2 in_uv;
layout(location = 4) in mat4 world_from_ring;
layout(location = 8) in vec3 in_color;

// Mesa's first row must be the top one, and its depth runs from -1.
void place(vec4 clip) { gl_Position = vec4(clip.x, -clip.y, 2.0 * clip.z - clip.w, clip.w); }
#else
layout(binding = 0) uniform sampler2D bumps;
layout(binding = 1) uniform sampler2D tiles;
layout(binding = 2) uniform sampler2D spark;
layout(binding = 3) uniform samplerCube sky;
layout(binding = 4) uniform sampler2DShadow shadow_map;
layout(binding = 5) uniform sampler2D albedos;
layout(binding = 6) uniform sampler2D normals;
layout(binding = 7) uniform sampler2D depths;
layout(binding = 8) uniform sampler2D lit;
layout(location = 0) out vec4 result;

vec3 world_position(float depth) {
    vec4 position = world_from_pixel * vec4(gl_FragCoord.xy, depth, 1.0);
    return position.xyz / position.w;
}
#endif

#if defined FRAGMENT && (defined RINGS || defined FLOOR)
layout(location = 1) out vec4 stored_normal;
void surface(vec3 albedo, float gloss, vec3 normal) {
    result = vec4(sqrt(albedo), gloss);
    stored_normal = vec4(0.5 * normal + 0.5, 1.0);
}
#endif

#if defined VERTEX && (defined LIGHTS || defined SKY || defined POST_PROCESS)
void main() { place(vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0)); }

#elif defined CASTERS
#ifdef VERTEX
void main() { place(sun_from_world * (world_from_ring * vec4(in_position, 1.0))); }
#else
void main() {}
#endif

#elif defined RINGS
VARYING vec3 normal, tangent, color;
VARYING vec2 uv;
#ifdef VERTEX
void main() {
    place(clip_from_world * (world_from_ring * vec4(in_position, 1.0)));
    normal = mat3(world_from_ring) * in_normal;
    tangent = mat3(world_from_ring) * in_tangent;
    uv = in_uv;
    color = in_color;
}
#else
void main() {
    vec3 bump = 2.0 * texture(bumps, uv).xyz - 1.0;
    surface(color, 0.8, normalize(mat3(tangent, cross(normal, tangent), normal) * bump));
}
#endif

#elif defined FLOOR
VARYING vec2 uv;
#ifdef VERTEX
void main() {
    vec2 corner = vec2(gl_VertexID / 2, gl_VertexID % 2) * 300.0 - 150.0;
    place(clip_from_world * vec4(corner.x, 0.0, corner.y, 1.0));
    uv = corner / 3.0;
}
#else
void main() { surface(texture(tiles, uv).xyz, 0.25, vec3(0.0, 1.0, 0.0)); }
#endif

#elif defined LIGHTS
struct Point { vec3 albedo; float gloss; vec3 normal, mirrored; };

vec3 reflectance(Point point, vec3 to_light) {
    float highlight = pow(max(dot(point.mirrored, to_light), 0.0), 24.0);
    return (point.albedo + point.gloss * highlight) * max(dot(point.normal, to_light), 0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 stored = texelFetch(albedos, pixel, 0);
    vec3 normal = normalize(2.0 * texelFetch(normals, pixel, 0).xyz - 1.0);
    vec3 position = world_position(texelFetch(depths, pixel, 0).x);
    vec3 from_eye = position - eye;
    Point point = Point(stored.xyz * stored.xyz, stored.w, normal, reflect(normalize(from_eye), normal));

    vec4 seen = shadow_from_world * vec4(position + 0.05 * normal, 1.0);
    float sunlit = texture(shadow_map, vec3(seen.xy, min(seen.z, 1.0)));
    vec3 light = point.albedo * vec3(0.1, 0.13, 0.2) * (1.5 + normal.y)
        + reflectance(point, to_sun) * vec3(1.6, 1.25, 0.9) * sunlit;
    for (int i = 0; i < 8; i++) {
        vec3 offset = lamps[i].position - position;
        light += reflectance(point, normalize(offset)) * lamps[i].color * (1.0 / (1.0 + dot(offset, offset)));
    }
    vec3 toned = 1.4 * light / (1.0 + light);
    result = vec4(sqrt(mix(toned, vec3(0.85, 0.45, 0.26), smoothstep(20.0, 140.0, length(from_eye)))), 1.0);
}

#elif defined SKY
void main() { result = sqrt(texture(sky, world_position(0.9) - eye)); }

#elif defined OUTLINE
#ifdef VERTEX
void main() { place(clip_from_world * (world_from_ring * vec4(in_position + 0.04 * in_normal, 1.0))); }
#else
void main() { result = vec4(1.0, 0.95, 0.4, 1.0); }
#endif

#elif defined POST_PROCESS
vec3 color(vec2 uv) { return texture(lit, uv).xyz; }
float luma(vec2 uv) { return dot(color(uv), vec3(0.3, 0.59, 0.11)); }

void main() {
    vec2 texel = texel_size.xy, uv = gl_FragCoord.xy * texel;
    vec2 falling = 0.5 * texel, rising = vec2(0.5, -0.5) * texel;
    float down = luma(uv + falling) - luma(uv - falling);
    float up = luma(uv + rising) - luma(uv - rising);
    vec2 along_edge = vec2(up - down, up + down);
    vec2 offset = along_edge * (0.6 / (length(along_edge) + 0.04)) * texel;
    vec3 mean = 0.5 * (color(uv + offset) + color(uv - offset));
    vec2 from_center = uv - 0.5;
    result = vec4(mean * mean * (1.0 - 0.9 * dot(from_center, from_center)), 1.0);
}

#elif defined SPARKS
VARYING vec2 uv;
flat VARYING vec4 tint;
#ifdef VERTEX
// Its centre, scale and rotation.
layout(location = 9) in vec4 placement;
layout(location = 10) in vec4 in_tint;
void main() {
    uv = vec2(gl_VertexID / 2, gl_VertexID % 2);
    tint = in_tint;
    float sine = sin(placement.w), cosine = cos(placement.w);
    vec2 pixel = placement.xy + mat2(cosine, sine, -sine, cosine) * (uv - 0.5) * 64.0 * placement.z;
    gl_Position = vec4(2.0 * pixel * texel_size.xy - 1.0, 0.0, 1.0);
}
#else
void main() {
    vec4 straight = texture(spark, uv) * tint;
    result = vec4(straight.xyz * straight.w, straight.w);
}
#endif
#endif
