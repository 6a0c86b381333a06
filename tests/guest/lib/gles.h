/* SPDX-License-Identifier: GPL-2.0-only */
/* What the OpenGL ES clients share. A program that uses it links with EGL and GLESv2. */
#ifndef GUEST_GLES_H
#define GUEST_GLES_H

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include "check.h"

/* Makes a context current, with no surface. */
void gles_start(EGLDisplay display);

/* Selects a program that draws any number of triangles without a vertex buffer. */
void gles_use_triangles(void);

#endif /* GUEST_GLES_H */
