// SPDX-License-Identifier: GPL-2.0-only
/* Draws triangles with whichever OpenGL ES driver Mesa picks, with no window system. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include "system.h"

#define WIDTH	1280
#define HEIGHT	720

static const char vertex_source[] =
	"#version 300 es\n"
	"void main() {\n"
	"	float angle = float(gl_VertexID);\n"
	"	gl_Position = vec4(sin(angle), cos(angle * 1.3), 0.0, 1.0);\n"
	"}\n";

static const char fragment_source[] =
	"#version 300 es\n"
	"out mediump vec4 colour;\n"
	"void main() { colour = vec4(1.0, 0.5, 0.0, 1.0); }\n";

static void make_context(void)
{
	static const EGLint attributes[] = { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE };
	EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	EGLContext gl;

	CHECK(eglInitialize(display, NULL, NULL));
	gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
	CHECK(gl);
	CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl));
}

static void attach_buffer(GLenum attachment, GLenum format)
{
	GLuint buffer;

	glGenRenderbuffers(1, &buffer);
	glBindRenderbuffer(GL_RENDERBUFFER, buffer);
	glRenderbufferStorage(GL_RENDERBUFFER, format, WIDTH, HEIGHT);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static void make_framebuffer(void)
{
	GLuint framebuffer;

	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	attach_buffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
	attach_buffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
	CHECK_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
	glViewport(0, 0, WIDTH, HEIGHT);
	glEnable(GL_DEPTH_TEST);
}

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
	GLuint shader = glCreateShader(stage);

	glShaderSource(shader, 1, &source, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
}

static void make_program(void)
{
	GLuint program = glCreateProgram();
	GLint linked;

	attach_shader(program, GL_VERTEX_SHADER, vertex_source);
	attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
	glLinkProgram(program);
	glGetProgramiv(program, GL_LINK_STATUS, &linked);
	CHECK(linked);
	glUseProgram(program);
}

static void draw(int frames, int triangles)
{
	for (int frame = 0; frame < frames; frame++) {
		glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
		glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
		glFlush();
	}
	glFinish();
	CHECK_EQ(glGetError(), GL_NO_ERROR);
}

int main(int argc, char **argv)
{
	bool fill_ram = argc == 4 && !strcmp(argv[3], "--fill-ram");
	int frames = argc > 2 ? atoi(argv[1]) : 0, triangles = argc > 2 ? atoi(argv[2]) : 0;

	if (argc != 1 && (argc != 3 + fill_ram || frames <= 0 || triangles <= 0)) {
		fputs("usage: agx-gles [FRAMES TRIANGLES [--fill-ram]]\n", stderr);
		return 2;
	}

	make_context();
	printf("renderer: %s\n", glGetString(GL_RENDERER));
	if (!frames)
		return EXIT_SUCCESS;

	make_framebuffer();
	make_program();
	if (fill_ram) {
		/* Mesa and the driver first get what any frame needs. */
		draw(frames, 1);
		ram_fill("MemAvailable", MADV_NORMAL);
	}
	draw(frames, triangles);
	printf("%d frames of %d triangles\n", frames, triangles);
	return EXIT_SUCCESS;
}
