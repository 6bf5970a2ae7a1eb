// What the programs that draw with OpenGL, through surfaceless EGL, share. They serve mesa.rs.
//
// Standard input holds what the program is to draw, and then commands:
//   'f'  draws a frame and calls glFinish, and answers with its milliseconds as a double
//   'p'  answers with the last frame's pixels
//   'v'  answers with the renderer's name and version in 256 bytes
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void require(int condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "the Mesa peer could not %s\n", what);
        exit(1);
    }
}

static void *receive(size_t bytes) {
    void *data = malloc(bytes);
    require(data && fread(data, 1, bytes, stdin) == bytes, "read the scene");
    return data;
}

static void answer(const void *data, size_t bytes) {
    require(glGetError() == GL_NO_ERROR, "run its OpenGL calls");
    require(fwrite(data, 1, bytes, stdout) == bytes && fflush(stdout) == 0, "answer");
}

static void open_context(void) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "open a display");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, NULL, NULL, context), "get OpenGL 4.2");
    glFrontFace(GL_CW); // Every vertex shader flips y.
}

// Reads a length in bytes, and then that many.
static void *receive_block(uint32_t *bytes) {
    require(fread(bytes, sizeof *bytes, 1, stdin) == 1, "read the scene");
    return receive(*bytes);
}

// Binds a new buffer, fills it from a block, and returns its length in bytes.
static uint32_t receive_buffer(GLenum kind, GLuint *buffer) {
    uint32_t bytes;
    void *data = receive_block(&bytes);
    glGenBuffers(1, buffer);
    glBindBuffer(kind, *buffer);
    glBufferData(kind, bytes, data, GL_STATIC_DRAW);
    free(data);
    return bytes;
}

// Takes attributes from `first` on, of these numbers of floats, from the next block.
static void receive_attributes(GLuint first, GLuint divisor, int count, const int sizes[]) {
    GLuint buffer;
    size_t stride = 0, offset = 0;
    receive_buffer(GL_ARRAY_BUFFER, &buffer);
    for (int i = 0; i < count; i++) stride += sizes[i] * sizeof(float);
    for (int i = 0; i < count; offset += sizes[i++] * sizeof(float)) {
        glEnableVertexAttribArray(first + i);
        glVertexAttribPointer(first + i, sizes[i], GL_FLOAT, GL_FALSE, stride, (void *)offset);
        glVertexAttribDivisor(first + i, divisor);
    }
}

static GLuint bind_new_vertex_array(void) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    return array;
}

static GLuint bind_new_texture(GLuint unit, GLenum kind, GLenum wrap) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, texture);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, wrap);
    return texture;
}

// Reads a block with the bytes of a square picture, or one for each face of a cube map.
static void receive_texture(GLuint unit, GLenum kind, GLenum format, int channels, GLenum wrap) {
    const int is_cube = kind == GL_TEXTURE_CUBE_MAP;
    bind_new_texture(unit, kind, wrap);
    for (int face = 0; face < (is_cube ? 6 : 1); face++) {
        uint32_t bytes, side = 1;
        void *texels = receive_block(&bytes);
        while (side * side * channels < bytes) side++;
        glTexImage2D(is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : kind, 0, format, side, side, 0,
                     channels == 3 ? GL_RGB : GL_RGBA, GL_UNSIGNED_BYTE, texels);
        free(texels);
    }
}

static void filter_trilinearly(GLenum kind) {
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(kind);
}

// Links the two stages that `source` holds, each compiled with its own name and `name` defined.
static GLuint link_program(const char *source, const char *name) {
    const GLuint program = glCreateProgram();
    for (int is_vertex = 0; is_vertex < 2; is_vertex++) {
        const GLuint shader = glCreateShader(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        const char *stage = is_vertex ? "VERTEX\n#define VARYING out" : "FRAGMENT\n#define VARYING in";
        const char *parts[] = {"#version 420\n#define ", stage, "\n#define ", name, "\n", source};
        char log[2048];
        glShaderSource(shader, 6, parts, NULL);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fputs(log, stderr);
        glAttachShader(program, shader);
    }
    GLint linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "link its shaders");
    return program;
}

// Reads GLSL, which ends in a zero byte.
static const char *receive_source(void) {
    uint32_t bytes;
    return receive_block(&bytes);
}

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static void attach_buffer(GLenum place, GLenum format, GLsizei samples, GLsizei width, GLsizei height) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, buffer);
}

// Answers with an image of the framebuffer that is bound for reading.
static void answer_image(GLsizei width, GLsizei height, GLenum format, GLenum type, size_t pixel_bytes) {
    const size_t bytes = pixel_bytes * width * height;
    void *pixels = malloc(bytes);
    require(pixels != NULL, "hold the pixels");
    glReadPixels(0, 0, width, height, format, type, pixels);
    answer(pixels, bytes);
    free(pixels);
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

// Obeys commands until the input ends.
static void serve(void (*draw_frame)(void), void (*answer_pixels)(void)) {
    for (int command; (command = getchar()) != EOF;) {
        if (command == 'f') {
            const double start = milliseconds();
            draw_frame();
            glFinish();
            const double spent = milliseconds() - start;
            answer(&spent, sizeof spent);
        } else if (command == 'p') {
            answer_pixels();
        } else {
            char name[256] = {0};
            snprintf(name, sizeof name, "%s, %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
            answer(name, sizeof name);
        }
    }
}
