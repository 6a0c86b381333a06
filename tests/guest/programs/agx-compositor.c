// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a compositor does: renders into GBM buffers with Mesa, and flips them on vkms. It hands
 * no fence to either side, so all order comes from the dma-bufs. Prints TAP.
 */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <drm_fourcc.h>
#include <gbm.h>
#include <linux/dma-buf.h>
#include <xf86drmMode.h>

#include "control.h"
#include "fence.h"
#include "gles.h"

#include <GLES2/gl2ext.h>

#define WIDTH		256
#define HEIGHT		64
#define FRAMES		60
#define TRIANGLES	10

/* Chances that the display or the GPU gets to act too early. */
#define CHANCES		10

/* The owner of a buffer's memory. Mesa lets the display allocate on a Mac. */
enum owner {
	OWNER_GPU,
	OWNER_DISPLAY,
};

struct buffer {
	struct gbm_bo *bo;
	int dmabuf;
	u32 scanout;
	GLuint framebuffer;
};

static struct {
	int fd;
	int minor;
	u32 crtc;
	u32 connector;
} display;

static struct gbm_device *gbm;
static EGLDisplay egl;

static void display_open(void)
{
	drmModeRes *resources;

	/* The GPU has a primary node too, but no display. */
	for (display.minor = 0; ; display.minor++) {
		char path[32];

		snprintf(path, sizeof(path), "/dev/dri/card%d", display.minor);
		display.fd = MUST(open(path, O_RDWR | O_CLOEXEC));
		resources = drmModeGetResources(display.fd);
		if (resources)
			break;
		close(display.fd);
	}
	display.crtc = resources->crtcs[0];
	display.connector = resources->connectors[0];
	drmModeFreeResources(resources);
}

static void display_show(const struct buffer *buffer)
{
	drmModeModeInfo mode = {
		.clock = (WIDTH + 3) * (HEIGHT + 3) * 60 / 1000,
		.hdisplay = WIDTH,
		.hsync_start = WIDTH + 1,
		.hsync_end = WIDTH + 2,
		.htotal = WIDTH + 3,
		.vdisplay = HEIGHT,
		.vsync_start = HEIGHT + 1,
		.vsync_end = HEIGHT + 2,
		.vtotal = HEIGHT + 3,
	};

	MUST(drmModeSetCrtc(display.fd, display.crtc, buffer->scanout, 0, 0, &display.connector, 1,
			    &mode));
}

/* Returns the number of the frame that has then begun. */
static u32 display_wait_frames(unsigned int frames)
{
	drmVBlank vblank = { .request = { .type = DRM_VBLANK_RELATIVE, .sequence = frames } };

	MUST(drmWaitVBlank(display.fd, &vblank));
	return vblank.reply.sequence;
}

/* A checksum of the pixels that the display is reading. */
static u32 display_checksum(void)
{
	u32 now = display_wait_frames(1), frame, sum;
	char path[64], line[64] = "";
	int data;

	snprintf(path, sizeof(path), "/sys/kernel/debug/dri/%d/crtc-0/crc/data", display.minor);
	data = MUST(open(path, O_RDONLY | O_CLOEXEC));
	/* The sum of an earlier frame may still be on its way. */
	do {
		MUST(read(data, line, sizeof(line) - 1));
		CHECK(sscanf(line, "%x %x", &frame, &sum) == 2);
	} while (frame <= now);
	close(data);
	return sum;
}

static bool is_readable(int fd, int timeout_s)
{
	return MUST(poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, timeout_s * 1000));
}

static void flip_start(const struct buffer *buffer)
{
	MUST(drmModePageFlip(display.fd, display.crtc, buffer->scanout, DRM_MODE_PAGE_FLIP_EVENT,
			     NULL));
}

static void flip_wait(void)
{
	struct drm_event_vblank event;

	CHECK(is_readable(display.fd, PATIENCE_S));
	CHECK_EQ(MUST(read(display.fd, &event, sizeof(event))), sizeof(event));
	CHECK_EQ(event.base.type, DRM_EVENT_FLIP_COMPLETE);
}

static struct gbm_bo *allocate_on_gpu(void)
{
	return gbm_bo_create(gbm, WIDTH, HEIGHT, GBM_FORMAT_XRGB8888,
			     GBM_BO_USE_RENDERING | GBM_BO_USE_LINEAR);
}

static struct gbm_bo *allocate_on_display(void)
{
	struct gbm_import_fd_modifier_data import = {
		.width = WIDTH,
		.height = HEIGHT,
		.format = GBM_FORMAT_XRGB8888,
		.num_fds = 1,
		.modifier = DRM_FORMAT_MOD_LINEAR,
	};
	uint64_t size;
	u32 handle, stride;

	MUST(drmModeCreateDumbBuffer(display.fd, WIDTH, HEIGHT, 32, 0, &handle, &stride, &size));
	MUST(drmPrimeHandleToFD(display.fd, handle, DRM_CLOEXEC | DRM_RDWR, &import.fds[0]));
	import.strides[0] = stride;

	return gbm_bo_import(gbm, GBM_BO_IMPORT_FD_MODIFIER, &import, GBM_BO_USE_RENDERING);
}

static GLuint framebuffer_of(struct gbm_bo *bo)
{
	PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC use_image =
		(void *)eglGetProcAddress("glEGLImageTargetRenderbufferStorageOES");
	PFNEGLCREATEIMAGEKHRPROC create_image = (void *)eglGetProcAddress("eglCreateImageKHR");
	EGLImageKHR image = create_image(egl, EGL_NO_CONTEXT, EGL_NATIVE_PIXMAP_KHR, bo, NULL);
	GLuint colour, framebuffer;

	CHECK(image);
	glGenRenderbuffers(1, &colour);
	glBindRenderbuffer(GL_RENDERBUFFER, colour);
	use_image(GL_RENDERBUFFER, image);
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
	CHECK_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
	return framebuffer;
}

static struct buffer buffer_create(enum owner owner)
{
	struct gbm_bo *bo = owner == OWNER_GPU ? allocate_on_gpu() : allocate_on_display();
	u32 handles[4] = {}, strides[4] = {}, offsets[4] = {};
	struct buffer buffer = {};

	CHECK(bo);
	buffer.bo = bo;
	buffer.dmabuf = MUST(gbm_bo_get_fd(bo));
	strides[0] = gbm_bo_get_stride(bo);
	MUST(drmPrimeFDToHandle(display.fd, buffer.dmabuf, &handles[0]));
	MUST(drmModeAddFB2(display.fd, WIDTH, HEIGHT, DRM_FORMAT_XRGB8888, handles, strides,
			   offsets, &buffer.scanout, 0));
	buffer.framebuffer = framebuffer_of(bo);
	return buffer;
}

/* The model draws no pixels, so the processor does, through the GPU driver's mapping. */
static void buffer_paint(const struct buffer *buffer, u32 seed)
{
	void *mapping = NULL;
	u32 stride;
	u32 *pixels = gbm_bo_map(buffer->bo, 0, 0, WIDTH, HEIGHT, GBM_BO_TRANSFER_WRITE, &stride,
				 &mapping);

	CHECK(pixels);
	for (u32 i = 0; i < WIDTH * HEIGHT; i++)
		pixels[i / WIDTH * (stride / sizeof(*pixels)) + i % WIDTH] = i * seed;
	gbm_bo_unmap(buffer->bo, mapping);
}

static void buffer_render(const struct buffer *buffer)
{
	glBindFramebuffer(GL_FRAMEBUFFER, buffer->framebuffer);
	glViewport(0, 0, WIDTH, HEIGHT);
	glClear(GL_COLOR_BUFFER_BIT);
	glDrawArrays(GL_TRIANGLES, 0, 3 * TRIANGLES);
	glFlush();
	CHECK_EQ(glGetError(), GL_NO_ERROR);
}

static void every_flip_follows_its_render(const struct buffer *buffers)
{
	u64 renders = model_get("renders"), vertices = model_get("vertices");

	for (int frame = 1; frame <= FRAMES; frame++) {
		buffer_render(&buffers[frame % 2]);
		flip_start(&buffers[frame % 2]);
		flip_wait();
		CHECK(is_readable(buffers[frame % 2].dmabuf, 0));
	}
	WAIT_UNTIL(model_get("renders") == renders + FRAMES);
	CHECK_EQ(model_get("vertices") - vertices, FRAMES * 3 * TRIANGLES);
}

static void flip_waits_for_the_gpu(const struct buffer *buffers)
{
	model_set("pause=1");
	buffer_render(&buffers[1]);
	flip_start(&buffers[1]);
	display_wait_frames(CHANCES);
	CHECK(!is_readable(buffers[1].dmabuf, 0));
	CHECK(!is_readable(display.fd, 0));

	model_set("pause=0");
	flip_wait();
}

static void gpu_waits_for_a_reader(const struct buffer *buffers)
{
	struct client reader = { .fd = device_open() };
	struct gate gate = gate_create(&reader);
	struct dma_buf_import_sync_file reading = {
		.flags = DMA_BUF_SYNC_READ,
		.fd = sync_to_file(&reader, gate.sync),
	};
	u64 vertices = model_get("vertices");

	MUST(drmIoctl(buffers[1].dmabuf, DMA_BUF_IOCTL_IMPORT_SYNC_FILE, &reading));
	buffer_render(&buffers[1]);
	display_wait_frames(CHANCES);
	CHECK_EQ(model_get("vertices"), vertices);

	gate_open(&gate);
	CHECK(is_readable(buffers[1].dmabuf, PATIENCE_S));
	CHECK_EQ(model_get("vertices"), vertices + 3 * TRIANGLES);
}

/* The picture changes under the display, with no flip: it reads the very same pages. */
static void display_reads_the_same_memory(const struct buffer *buffers)
{
	u32 first;

	buffer_paint(&buffers[0], 0x010305);
	first = display_checksum();
	buffer_paint(&buffers[0], 0x070b0d);
	CHECK(display_checksum() != first);

	buffer_paint(&buffers[1], 0x010305);
	display_show(&buffers[1]);
	CHECK_EQ(display_checksum(), first);
}

#define STEP(function)	{ #function, function }

static const struct {
	const char *name;
	void (*run)(const struct buffer *buffers);
} steps[] = {
	STEP(every_flip_follows_its_render),
	STEP(flip_waits_for_the_gpu),
	STEP(gpu_waits_for_a_reader),
	STEP(display_reads_the_same_memory),
};

int main(void)
{
	static const char *const owners[] = {
		[OWNER_GPU] = "gpu_buffers",
		[OWNER_DISPLAY] = "display_buffers",
	};
	unsigned int number = 0;

	setlinebuf(stdout);
	printf("1..%zu\n", ARRAY_SIZE(owners) * ARRAY_SIZE(steps));

	CHECK_EQ(system("modprobe vkms"), 0);
	display_open();
	gbm = gbm_create_device(device_open());
	CHECK(gbm);
	egl = eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, gbm, NULL);
	gles_start(egl);
	CHECK(strstr((const char *)glGetString(GL_RENDERER), "Apple "));
	gles_use_triangles();

	for (enum owner owner = 0; owner < ARRAY_SIZE(owners); owner++) {
		struct buffer buffers[] = { buffer_create(owner), buffer_create(owner) };

		for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
			context("%s/%s", owners[owner], steps[i].name);
			display_show(&buffers[0]);
			steps[i].run(buffers);
			model_audit();
			printf("ok %u - %s/%s\n", ++number, owners[owner], steps[i].name);
		}
	}
	return EXIT_SUCCESS;
}
