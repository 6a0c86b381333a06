// SPDX-License-Identifier: GPL-2.0-only
#include "gles.h"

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

void gles_start(EGLDisplay display)
{
	static const EGLint attributes[] = { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE };
	EGLContext gl;

	CHECK(eglInitialize(display, NULL, NULL));
	gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
	CHECK(gl);
	CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl));
}

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
	GLuint shader = glCreateShader(stage);

	glShaderSource(shader, 1, &source, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
}

void gles_use_triangles(void)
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
