// SPDX-License-Identifier: GPL-2.0-only
/* Draws triangles with whichever OpenGL ES driver Mesa picks, with no window system. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "gles.h"
#include "system.h"

#define WIDTH	1280
#define HEIGHT	720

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

	gles_start(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
	printf("renderer: %s\n", glGetString(GL_RENDERER));
	if (!frames)
		return EXIT_SUCCESS;

	make_framebuffer();
	gles_use_triangles();
	if (fill_ram) {
		/* Mesa and the driver first get what any frame needs. */
		draw(frames, 1);
		ram_fill("MemAvailable", MADV_NORMAL);
	}
	draw(frames, triangles);
	printf("%d frames of %d triangles\n", frames, triangles);
	return EXIT_SUCCESS;
}
