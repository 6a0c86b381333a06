// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Buffer objects
 *
 * A submit lists no objects, so everything that is bound must always be present. An object's
 * pages are therefore pinned when it is first bound, mapped or exported, and stay until it dies.
 * That is also when they are mapped for DMA, which writes their zeroes back from the CPU's
 * caches before a write-combined mapping can look past them. And only then does the object get
 * an mmap offset: all clients share those, and objects without pages cost nothing to make.
 *
 * Handles, CPU mappings, dma-bufs and GPU mappings each hold a reference. A private object shares
 * its VM's reservation, and holds only the empty object that owns that, not the VM: the VM's
 * mappings hold the object, so that would be a cycle.
 *
 * CPU faults are handled here rather than by the shmem helper. The helper counts pages from the
 * start of the VMA, which is wrong once a VMA is split or a dma-buf is mapped at an offset. It
 * also takes the reservation, and makes the first write to a page fault again to mark it dirty;
 * pages that are never swapped out need neither.
 */

#include <linux/dma-buf.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/shmem_fs.h>
#include <linux/slab.h>

#include <drm/drm_prime.h>
#include <drm/drm_print.h>

#include "mmu/agx_gem.h"
#include "mmu/agx_pgtable.h"
#include "mmu/agx_vm.h"

MODULE_IMPORT_NS("DMA_BUF");

/*
 * Lists the pages of @sgt, so that a bind finds any offset at once. Only DMA addresses are used:
 * an import need not have a struct page.
 */
static u32 *list_frames(struct drm_device *drm, struct sg_table *sgt, size_t size)
{
	size_t count = size >> AGX_PAGE_SHIFT, done = 0;
	struct scatterlist *sg;
	unsigned int i;

	u32 *frames __free(kvfree) = kvmalloc_objs(u32, count, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!frames)
		return ERR_PTR(-ENOMEM);

	for_each_sgtable_dma_sg(sgt, sg, i) {
		u64 addr = sg_dma_address(sg), end = addr + sg_dma_len(sg);

		if (!IS_ALIGNED(addr | end, AGX_PAGE_SIZE) || end > BIT_ULL(AGX_PA_BITS))
			break;
		for (; addr < end && done < count; addr += AGX_PAGE_SIZE)
			frames[done++] = addr >> AGX_PAGE_SHIFT;
	}

	if (done << AGX_PAGE_SHIFT != size) {
		drm_dbg_driver(drm, "buffer is not made of whole pages that the GPU can reach\n");
		return ERR_PTR(-EINVAL);
	}

	return no_free_ptr(frames);
}

/* After a failure the helper leaves what it got in the file, which may have filled the cgroup. */
static void drop_unpinned_pages(struct agx_bo *bo)
{
	struct drm_gem_object *obj = &bo->base.base;

	dma_resv_lock(obj->resv, NULL);
	if (!bo->base.pages)
		shmem_truncate_range(file_inode(obj->filp), 0, -1);
	dma_resv_unlock(obj->resv);
}

struct sg_table *agx_bo_pin(struct agx_bo *bo)
{
	struct drm_gem_object *obj = &bo->base.base;
	struct sg_table *sgt;
	u32 *frames;
	int err;

	/* Pairs with the cmpxchg() below: whoever sees the frames sees the pages too. */
	if (smp_load_acquire(&bo->frames))
		return bo->base.sgt;

	sgt = drm_gem_shmem_get_pages_sgt(&bo->base);
	if (sgt == ERR_PTR(-ENOMEM))
		drop_unpinned_pages(bo);
	if (IS_ERR(sgt))
		return sgt;

	err = drm_gem_create_mmap_offset(obj);
	if (err)
		return ERR_PTR(err);

	frames = list_frames(obj->dev, sgt, obj->size);
	if (IS_ERR(frames))
		return ERR_CAST(frames);

	if (cmpxchg(&bo->frames, NULL, frames))
		kvfree(frames);

	return sgt;
}

void agx_bo_keep_page(struct agx_bo *bo, u64 offset)
{
	/* An import's pages are the exporter's to reuse, so all of it has to stay. */
	if (drm_gem_is_imported(&bo->base.base))
		drm_gem_object_get(&bo->base.base);
	else
		get_page(bo->base.pages[offset >> PAGE_SHIFT]);
}

static vm_fault_t agx_gem_fault(struct vm_fault *vmf)
{
	struct drm_gem_object *obj = vmf->vma->vm_private_data;
	pgoff_t index = vmf->pgoff - drm_vma_node_start(&obj->vma_node);

	if (index >= obj->size >> PAGE_SHIFT)
		return VM_FAULT_SIGBUS;

	return vmf_insert_pfn(vmf->vma, vmf->address,
			      page_to_pfn(to_agx_bo(obj)->base.pages[index]));
}

static const struct vm_operations_struct agx_gem_vm_ops = {
	.fault = agx_gem_fault,
	.open = drm_gem_vm_open,
	.close = drm_gem_vm_close,
};

/*
 * The exporter takes the VMA over. The shmem helper would find it through obj->dma_buf, which
 * another thread can clear by closing the handle.
 */
static int mmap_import(struct drm_gem_object *obj, struct vm_area_struct *vma)
{
	int err;

	vma->vm_private_data = NULL;
	vma->vm_ops = NULL;

	err = dma_buf_mmap(obj->import_attach->dmabuf, vma, 0);
	if (err)
		return err;

	/* The GEM core warns without the flag, and took a reference for the VMA. */
	vm_flags_set(vma, VM_DONTEXPAND);
	drm_gem_object_put(obj);

	return 0;
}

static int agx_gem_mmap(struct drm_gem_object *obj, struct vm_area_struct *vma)
{
	if (!(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;
	if (drm_gem_is_imported(obj))
		return mmap_import(obj, vma);

	/* It has an offset, so it has its pages. */
	vm_flags_set(vma, VM_PFNMAP | VM_DONTEXPAND | VM_DONTDUMP);
	if (to_agx_bo(obj)->base.map_wc)
		vma->vm_page_prot = pgprot_writecombine(vma->vm_page_prot);

	return 0;
}

static struct dma_buf *agx_gem_export(struct drm_gem_object *obj, int flags)
{
	struct agx_bo *bo = to_agx_bo(obj);
	struct sg_table *sgt;

	if (agx_bo_is_private(bo)) {
		drm_dbg_driver(obj->dev, "a VM_PRIVATE object cannot be exported\n");
		return ERR_PTR(-EINVAL);
	}

	sgt = agx_bo_pin(bo);
	if (IS_ERR(sgt))
		return ERR_CAST(sgt);

	return drm_gem_prime_export(obj, flags);
}

/* DRM exports under a lock that all clients need, so the pages are obtained beforehand. */
int agx_gem_prime_handle_to_fd(struct drm_device *drm, struct drm_file *file, u32 handle,
			       u32 flags, int *fd)
{
	struct drm_gem_object *obj __free(agx_gem_put) = drm_gem_object_lookup(file, handle);
	int err = 0;

	if (obj && !agx_bo_is_private(to_agx_bo(obj)))
		err = PTR_ERR_OR_ZERO(agx_bo_pin(to_agx_bo(obj)));

	return err ?: drm_gem_prime_handle_to_fd(drm, file, handle, flags, fd);
}

static enum drm_gem_object_status agx_gem_status(struct drm_gem_object *obj)
{
	return READ_ONCE(to_agx_bo(obj)->frames) ? DRM_GEM_OBJECT_RESIDENT : 0;
}

static void agx_gem_free(struct drm_gem_object *obj)
{
	struct agx_bo *bo = to_agx_bo(obj);

	/* This takes the reservation, so its owner must outlive it. */
	drm_gem_shmem_release(&bo->base);
	drm_gem_object_put(bo->resv_owner);
	kvfree(bo->frames);
	kfree(bo);
}

static const struct drm_gem_object_funcs agx_gem_funcs = {
	.free = agx_gem_free,
	.close = agx_vm_close_object,
	.print_info = drm_gem_shmem_object_print_info,
	.export = agx_gem_export,
	.pin = drm_gem_shmem_object_pin,
	.unpin = drm_gem_shmem_object_unpin,
	.get_sg_table = drm_gem_shmem_object_get_sg_table,
	.vmap = drm_gem_shmem_object_vmap,
	.vunmap = drm_gem_shmem_object_vunmap,
	.mmap = agx_gem_mmap,
	.status = agx_gem_status,
	.vm_ops = &agx_gem_vm_ops,
};

struct drm_gem_object *agx_gem_create_object(struct drm_device *drm, size_t size)
{
	struct agx_bo *bo = kzalloc_obj(*bo, GFP_KERNEL_ACCOUNT);

	if (!bo)
		return ERR_PTR(-ENOMEM);

	bo->base.base.funcs = &agx_gem_funcs;
	/* Linux 7.2 does this only for a driver feature that 7.3 no longer has. */
	drm_gem_gpuva_init(&bo->base.base);

	return &bo->base.base;
}

struct agx_bo *agx_bo_create(struct drm_device *drm, u64 size, bool write_back,
			     struct agx_vm *private_to)
{
	struct drm_gem_shmem_object *shmem;
	struct agx_bo *bo;

	/* It could never be pinned, and the helpers overflow or warn on far larger sizes. */
	if (size > (u64)totalram_pages() << PAGE_SHIFT) {
		drm_dbg_driver(drm, "size %#llx is more than all memory\n", size);
		return ERR_PTR(-ENOMEM);
	}

	shmem = drm_gem_shmem_create(drm, size);
	if (IS_ERR(shmem))
		return ERR_CAST(shmem);

	drm_gem_free_mmap_offset(&shmem->base);
	shmem->map_wc = !write_back;
	bo = to_agx_bo(&shmem->base);
	if (private_to) {
		bo->resv_owner = drm_gpuvm_resv_obj(&private_to->base);
		drm_gem_object_get(bo->resv_owner);
		shmem->base.resv = bo->resv_owner->resv;
	}

	return bo;
}

struct drm_gem_object *agx_gem_prime_import_sg_table(struct drm_device *drm,
						     struct dma_buf_attachment *attach,
						     struct sg_table *sgt)
{
	struct drm_gem_object *obj;

	u32 *frames __free(kvfree) = list_frames(drm, sgt, attach->dmabuf->size);
	if (IS_ERR(frames))
		return ERR_CAST(frames);

	obj = drm_gem_shmem_prime_import_sg_table(drm, attach, sgt);
	if (!IS_ERR(obj))
		to_agx_bo(obj)->frames = no_free_ptr(frames);

	return obj;
}
