// Draws one scene with OpenGL through surfaceless EGL, on behalf of mesa.rs.
//
// Standard input holds a Header, the vertices, the indices and the texels, and then commands:
//   'f'  draws a frame, and answers with its milliseconds as a double
//   'p'  answers with the last frame's RGBA bytes
//   'v'  answers with the renderer's name and version in 256 bytes
// A frame is a clear, one draw from static buffers, a resolve if it is multisampled, and glFinish.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum Material { PHONG, FLOOR, SPRITE };

struct Header {
    uint32_t width, height, material, samples, vertices, triangles, texture_side;
    float matrix[16];
};

static const char *const VERTEX_SHADER =
    "#version 330\n"
    "layout(location = 0) in vec3 in_position;\n"
    "layout(location = 1) in vec3 in_detail;\n"
    "uniform mat4 matrix;\n"
    "out vec3 position, detail;\n"
    "void main() {\n"
    "    position = in_position;\n"
    "    detail = in_detail;\n"
    "    gl_Position = matrix * vec4(in_position, 1.0);\n"
    "}\n";

static const char *const PHONG_SHADER =
    "#version 330\n"
    "in vec3 position, detail;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    vec3 normal = normalize(detail);\n"
    "    vec3 to_light = normalize(vec3(2.0, 3.0, 2.0) - position);\n"
    "    float facing = max(dot(normal, to_light), 0.0);\n"
    "    float mirrored = max(dot(reflect(-to_light, normal), normalize(-position)), 0.0);\n"
    "    color = vec4(vec3(0.8, 0.6, 0.4) * (0.1 + facing) + 0.5 * pow(mirrored, 32.0), 1.0);\n"
    "}\n";

static const char *const TEXTURE_SHADER =
    "#version 330\n"
    "in vec3 detail;\n"
    "uniform sampler2D picture;\n"
    "out vec4 color;\n"
    "void main() { color = texture(picture, detail.xy); }\n";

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
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "open a display");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, NULL, NULL, context), "get OpenGL 3.3");
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void use_program(const struct Header *scene) {
    GLuint program = glCreateProgram();
    GLint linked;
    attach_shader(program, GL_VERTEX_SHADER, VERTEX_SHADER);
    attach_shader(program, GL_FRAGMENT_SHADER, scene->material == PHONG ? PHONG_SHADER : TEXTURE_SHADER);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "link its shaders");
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, scene->matrix);
}

static void receive_buffer(GLenum kind, size_t bytes) {
    GLuint buffer;
    void *data = receive(bytes);
    glGenBuffers(1, &buffer);
    glBindBuffer(kind, buffer);
    glBufferData(kind, bytes, data, GL_STATIC_DRAW);
    free(data);
}

static void receive_mesh(const struct Header *scene) {
    const size_t triple = 3 * sizeof(float);
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    receive_buffer(GL_ARRAY_BUFFER, scene->vertices * 2 * triple);
    receive_buffer(GL_ELEMENT_ARRAY_BUFFER, scene->triangles * 3 * sizeof(uint32_t));
    for (GLuint attribute = 0; attribute < 2; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribPointer(attribute, 3, GL_FLOAT, GL_FALSE, 2 * triple, (void *)(attribute * triple));
    }
}

static void receive_texture(const struct Header *scene) {
    const GLsizei side = scene->texture_side;
    void *texels = receive((size_t)side * side * 4);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    free(texels);
    if (scene->material == FLOOR) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glGenerateMipmap(GL_TEXTURE_2D);
    } else {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
}

static void attach_buffer(const struct Header *scene, GLenum place, GLenum format, GLsizei samples) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, scene->width, scene->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, buffer);
}

static GLuint create_framebuffer(const struct Header *scene, GLsizei samples, int has_depth) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_buffer(scene, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    if (has_depth) attach_buffer(scene, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "make a framebuffer");
    return framebuffer;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double draw_frame(const struct Header *scene, GLuint drawn, GLuint shown) {
    const double start = milliseconds();
    const GLint width = scene->width, height = scene->height;
    glBindFramebuffer(GL_FRAMEBUFFER, drawn);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, 3 * scene->triangles, GL_UNSIGNED_INT, NULL);
    if (shown != drawn) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, shown);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glFinish();
    return milliseconds() - start;
}

int main(void) {
    const struct Header *scene = receive(sizeof *scene);
    open_context();
    use_program(scene);
    receive_mesh(scene);
    if (scene->material != PHONG) receive_texture(scene);
    const GLuint drawn = create_framebuffer(scene, scene->samples, scene->material != SPRITE);
    const GLuint shown = scene->samples ? create_framebuffer(scene, 0, 0) : drawn;
    glViewport(0, 0, scene->width, scene->height);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW); // The matrix flips y.
    glEnable(scene->material == SPRITE ? GL_BLEND : GL_DEPTH_TEST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    for (int command; (command = getchar()) != EOF;) {
        if (command == 'f') {
            const double spent = draw_frame(scene, drawn, shown);
            answer(&spent, sizeof spent);
        } else if (command == 'p') {
            const size_t bytes = (size_t)scene->width * scene->height * 4;
            void *pixels = malloc(bytes);
            require(pixels != NULL, "hold the pixels");
            glBindFramebuffer(GL_READ_FRAMEBUFFER, shown);
            glReadPixels(0, 0, scene->width, scene->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
            answer(pixels, bytes);
            free(pixels);
        } else {
            char name[256] = {0};
            snprintf(name, sizeof name, "%s, %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
            answer(name, sizeof name);
        }
    }
    return 0;
}
