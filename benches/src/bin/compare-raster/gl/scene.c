// Draws a scene: a clear, one draw from static buffers, and a resolve if it is multisampled.
#include "peer.h"

enum Material { PHONG, FLOOR, SPRITE };

static const struct {
    uint32_t width, height, material, samples;
    float matrix[16];
} *scene;
static GLuint drawn, shown;
static GLsizei index_count;

static GLuint create_framebuffer(GLsizei samples, int has_depth) {
    const GLuint framebuffer = bind_new_framebuffer();
    attach_buffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples, scene->width, scene->height);
    if (has_depth) attach_buffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples, scene->width, scene->height);
    return framebuffer;
}

static void draw_frame(void) {
    const GLint width = scene->width, height = scene->height;
    glBindFramebuffer(GL_FRAMEBUFFER, drawn);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, NULL);
    if (shown != drawn) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, shown);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
}

static void answer_pixels(void) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, shown);
    answer_image(scene->width, scene->height, GL_RGBA, GL_UNSIGNED_BYTE, 4);
}

int main(void) {
    const char *source = receive_source();
    scene = receive(sizeof *scene);
    open_context();
    const GLuint program = link_program(source, scene->material == PHONG ? "PHONG" : "TEXTURED");
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, scene->matrix);

    GLuint indices;
    bind_new_vertex_array();
    receive_attributes(0, 0, 2, (int[]){3, 3});
    index_count = receive_buffer(GL_ELEMENT_ARRAY_BUFFER, &indices) / sizeof(uint32_t);
    if (scene->material != PHONG) {
        receive_texture(0, GL_TEXTURE_2D, GL_RGBA8, 4, scene->material == FLOOR ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
    if (scene->material == FLOOR) filter_trilinearly(GL_TEXTURE_2D);

    drawn = create_framebuffer(scene->samples, scene->material != SPRITE);
    shown = scene->samples ? create_framebuffer(0, 0) : drawn;
    glViewport(0, 0, scene->width, scene->height);
    glEnable(GL_CULL_FACE);
    glEnable(scene->material == SPRITE ? GL_BLEND : GL_DEPTH_TEST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    serve(draw_frame, answer_pixels);
}
