// Draws the list that features.rs gives into four colour targets, depths and a stencil.
#include "peer.h"

enum { COLORS = 4, PROGRAMS = 5 };

static const char *const NAMES[PROGRAMS] = {"PLAIN", "CUBE", "CUBE_LEVEL", "DEPTH", "DISCARD"};
static const GLenum OPERATIONS[] = {GL_KEEP, GL_ZERO, GL_REPLACE,   GL_INVERT,
                                    GL_INCR, GL_DECR, GL_INCR_WRAP, GL_DECR_WRAP};
static const struct {
    GLenum stored, format, type;
    size_t bytes;
} TARGETS[COLORS] = {
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
    {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
};

// Comparisons count from GL_NEVER, and operations are places in OPERATIONS.
struct Stencil {
    uint32_t compare, reference, read_mask, write_mask, fail, depth_fail, pass;
};

struct Draw {
    uint32_t program, is_strip, first, count, instances, depth_test, depth_write;
    struct Stencil front, back;
};

static const struct { uint32_t width, height, draws; } *header;
static const struct Draw *draws;
static GLuint programs[PROGRAMS];

static void set_stencil(GLenum side, const struct Stencil *stencil) {
    glStencilFuncSeparate(side, GL_NEVER + stencil->compare, stencil->reference, stencil->read_mask);
    glStencilMaskSeparate(side, stencil->write_mask);
    glStencilOpSeparate(side, OPERATIONS[stencil->fail], OPERATIONS[stencil->depth_fail], OPERATIONS[stencil->pass]);
}

static void draw_frame(void) {
    glDepthMask(GL_TRUE);
    glStencilMask(255);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1.0, 254);
    for (int target = 0; target < COLORS; target++) {
        if (TARGETS[target].type == GL_UNSIGNED_INT) glClearBufferuiv(GL_COLOR, target, (GLuint[4]){0});
        else glClearBufferfv(GL_COLOR, target, (GLfloat[4]){0});
    }
    for (const struct Draw *draw = draws; draw < draws + header->draws; draw++) {
        glUseProgram(programs[draw->program]);
        glDepthFunc(GL_NEVER + draw->depth_test);
        glDepthMask(draw->depth_write);
        set_stencil(GL_FRONT, &draw->front);
        set_stencil(GL_BACK, &draw->back);
        glDrawElementsInstanced(draw->is_strip ? GL_TRIANGLE_STRIP : GL_TRIANGLES, draw->count, GL_UNSIGNED_SHORT,
                                (void *)(draw->first * sizeof(uint16_t)), draw->instances);
    }
}

static void answer_pixels(void) {
    for (int target = 0; target < COLORS; target++) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + target);
        answer_image(header->width, header->height, TARGETS[target].format, TARGETS[target].type, TARGETS[target].bytes);
    }
    answer_image(header->width, header->height, GL_DEPTH_COMPONENT, GL_FLOAT, 4);
    answer_image(header->width, header->height, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, 1);
}

int main(void) {
    const char *source = receive_source();
    header = receive(sizeof *header);
    draws = receive(header->draws * sizeof *draws);
    open_context();
    for (int program = 0; program < PROGRAMS; program++) programs[program] = link_program(source, NAMES[program]);

    GLuint indices;
    GLenum places[COLORS];
    bind_new_vertex_array();
    receive_attributes(0, 0, 2, (int[]){4, 4});
    receive_buffer(GL_ELEMENT_ARRAY_BUFFER, &indices);
    receive_texture(0, GL_TEXTURE_CUBE_MAP, GL_RGBA8, 4, GL_CLAMP_TO_EDGE);
    filter_trilinearly(GL_TEXTURE_CUBE_MAP);
    bind_new_framebuffer();
    for (int target = 0; target < COLORS; target++) {
        places[target] = GL_COLOR_ATTACHMENT0 + target;
        attach_buffer(places[target], TARGETS[target].stored, 0, header->width, header->height);
    }
    attach_buffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH32F_STENCIL8, 0, header->width, header->height);
    glDrawBuffers(COLORS, places);

    glViewport(0, 0, header->width, header->height);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(UINT16_MAX);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    serve(draw_frame, answer_pixels);
}
