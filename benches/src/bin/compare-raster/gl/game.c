// Draws the passes of raster/examples/arena/mod.rs, from static buffers.
#include "peer.h"

enum Unit { BUMPS, TILES, SPARK, SKY_BOX, SHADOW_MAP, ALBEDOS, NORMALS, DEPTHS, LIT };
enum Program { CASTERS, RINGS, FLOOR, LIGHTS, SKY, OUTLINE, POST_PROCESS, SPARKS, PROGRAMS };
enum StencilBit { SURFACE = 1, SELECTED = 2 };

static const char *const NAMES[PROGRAMS] = {"CASTERS", "RINGS",   "FLOOR",        "LIGHTS",
                                            "SKY",     "OUTLINE", "POST_PROCESS", "SPARKS"};

static const struct {
    uint32_t width, height, shadow_map_side, anisotropy, rings, selected_rings, sparks;
} *game;
static GLuint programs[PROGRAMS], shadow_map, g_buffer, lit, window, ring_array, spark_array;
static GLsizei index_count;

static void draw_rings(enum Program program, GLuint first, GLuint end) {
    glUseProgram(programs[program]);
    glBindVertexArray(ring_array);
    glEnable(GL_CULL_FACE);
    glDrawElementsInstancedBaseInstance(GL_TRIANGLES, index_count, GL_UNSIGNED_SHORT, NULL, end - first, first);
    glDisable(GL_CULL_FACE);
}

static void draw_strip(enum Program program, GLsizei vertices, GLsizei instances) {
    glUseProgram(programs[program]);
    glBindVertexArray(spark_array);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, vertices, instances);
}

// Nothing clears a colour that every pixel overwrites or that no pass reads.
static void draw_frame(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_map);
    glViewport(0, 0, game->shadow_map_side, game->shadow_map_side);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_rings(CASTERS, 0, game->rings);

    glBindFramebuffer(GL_FRAMEBUFFER, g_buffer);
    glViewport(0, 0, game->width, game->height);
    glStencilMask(255);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glStencilFunc(GL_ALWAYS, SURFACE | SELECTED, 255);
    draw_rings(RINGS, 0, game->selected_rings);
    glStencilMask(SURFACE);
    draw_rings(RINGS, game->selected_rings, game->rings);
    draw_strip(FLOOR, 4, 1);

    // The lights read the depths that share a texture with the stencil, which nothing now writes.
    glBindFramebuffer(GL_FRAMEBUFFER, lit);
    glDisable(GL_DEPTH_TEST);
    glStencilMask(0);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glStencilFunc(GL_EQUAL, SURFACE, SURFACE);
    draw_strip(LIGHTS, 3, 1);
    glStencilFunc(GL_EQUAL, 0, SURFACE);
    draw_strip(SKY, 3, 1);
    glStencilFunc(GL_EQUAL, 0, SELECTED);
    draw_rings(OUTLINE, 0, game->selected_rings);
    glDisable(GL_STENCIL_TEST);

    glBindFramebuffer(GL_FRAMEBUFFER, window);
    draw_strip(POST_PROCESS, 3, 1);
    glEnable(GL_BLEND);
    draw_strip(SPARKS, 4, game->sparks);
    glDisable(GL_BLEND);
}

static void answer_pixels(void) { answer_image(game->width, game->height, GL_RGBA, GL_UNSIGNED_BYTE, 4); }

static GLuint attach_texture(enum Unit unit, GLenum place, GLenum format, GLsizei width, GLsizei height) {
    const GLuint texture = bind_new_texture(unit, GL_TEXTURE_2D, GL_CLAMP_TO_EDGE);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glFramebufferTexture(GL_FRAMEBUFFER, place, texture, 0);
    return texture;
}

static void create_framebuffers(void) {
    const GLsizei width = game->width, height = game->height, side = game->shadow_map_side;
    shadow_map = bind_new_framebuffer();
    attach_texture(SHADOW_MAP, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, side, side);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glDrawBuffer(GL_NONE);

    g_buffer = bind_new_framebuffer();
    attach_texture(ALBEDOS, GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height);
    attach_texture(NORMALS, GL_COLOR_ATTACHMENT1, GL_RGBA8, width, height);
    const GLuint depths = attach_texture(DEPTHS, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, width, height);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});

    lit = bind_new_framebuffer();
    attach_texture(LIT, GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, depths, 0);

    window = bind_new_framebuffer();
    attach_buffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 0, width, height);
}

static void receive_assets(void) {
    GLuint buffer;
    receive_buffer(GL_UNIFORM_BUFFER, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    ring_array = bind_new_vertex_array();
    receive_attributes(0, 0, 4, (int[]){3, 3, 3, 2});
    receive_attributes(4, 1, 5, (int[]){4, 4, 4, 4, 3});
    index_count = receive_buffer(GL_ELEMENT_ARRAY_BUFFER, &buffer) / sizeof(uint16_t);
    spark_array = bind_new_vertex_array();
    receive_attributes(9, 1, 2, (int[]){4, 4});

    receive_texture(BUMPS, GL_TEXTURE_2D, GL_RGB8, 3, GL_REPEAT);
    filter_trilinearly(GL_TEXTURE_2D);
    receive_texture(TILES, GL_TEXTURE_2D, GL_SRGB8, 3, GL_REPEAT);
    filter_trilinearly(GL_TEXTURE_2D);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, game->anisotropy);
    receive_texture(SPARK, GL_TEXTURE_2D, GL_SRGB8_ALPHA8, 4, GL_CLAMP_TO_EDGE);
    filter_trilinearly(GL_TEXTURE_2D);
    receive_texture(SKY_BOX, GL_TEXTURE_CUBE_MAP, GL_SRGB8, 3, GL_CLAMP_TO_EDGE);
    filter_trilinearly(GL_TEXTURE_CUBE_MAP);
}

int main(void) {
    const char *source = receive_source();
    game = receive(sizeof *game);
    open_context();
    for (int program = 0; program < PROGRAMS; program++) programs[program] = link_program(source, NAMES[program]);
    receive_assets();
    create_framebuffers();
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDepthFunc(GL_LEQUAL);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    serve(draw_frame, answer_pixels);
}
