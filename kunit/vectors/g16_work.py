# SPDX-License-Identifier: GPL-2.0-only
"""The tables of the M4's run-time objects."""

from collections.abc import Iterator

from tables import Folder, differences, header, rows, stacked, table

RENDER_COMMAND = (
    "drm_asahi_cmd_render",
    """flags isp_zls_pixels vdm_ctrl_stream_base vertex_helper fragment_helper isp_scissor_base
    isp_dbias_base isp_oclqry_base depth stencil zls_ctrl ppp_multisamplectl sampler_heap ppp_ctrl
    width_px height_px layers sampler_count utile_width_px utile_height_px samples sample_size_B
    isp_merge_upper_x isp_merge_upper_y bg eot partial_bg partial_eot isp_bgobjdepth
    isp_bgobjvals""".split(),
)

# For each suite: its tables, and the sources that are merged into each.
SUITES = {
    "queue": {
        "queue_info": ["queue_info"],
        "queue_pointers": ["queue_pointers"],
        "job_list": ["queue_job_list:job_list"],
        "queue_context": ["queue_context"],
        "notifier": ["queue_notifier:notifier"],
        "barrier": ["queue_barrier:barrier"],
        "channel_slot": ["queue_channel_slot:channel_slot"],
        "doorbell": ["queue_doorbell:work_doorbell"],
        "stamp": ["queue_stamp:stamp_pair"],
    },
    "tvb": {
        "manager": ["tvb_objects:tvb_manager"],
        "scenes": ["tvb_objects:tvb_scenes"],
        "lists": [
            f"tvb_objects:tvb_{name}"
            for name in ("control", "counter", "block_list", "page_list", "slot_entry")
        ],
        "growth": ["tvb_growth:tvb_block_list_append", "tvb_growth:tvb_control_update"],
    },
    "compute": {
        "compute": ["compute_slot", "compute_work", "compute_microsequence", "compute_entry"],
    },
}

# The same, for suites whose sources follow one another.
STACKED_SUITES = {
    "control": {
        "destroy": ["control_records:control_destroy_context"],
        "grow_reply": ["control_records:control_tvb_grow_reply", "tvb_growth:tvb_grow_reply"],
        "limit_reply": ["control_records:control_tvb_limit_reply", "tvb_growth:tvb_limit_reply"],
    },
    "pool": {
        "desc": [
            "compute_pool:pool_compute",
            "compute_pool:pool_render",
            "render_pool:pool_header",
        ],
        "directory": ["compute_pool_directory:pool_directory", "render_pool:pool_directory"],
        "block_table": ["compute_pool:pool_block_table", "render_pool:pool_table"],
    },
}

SYNONYMS = {
    "vm_slot": "ctx",
    "request_counter": "counter",
    "granted": "grown",
    "frag_queue": "queue_info",
    "frag_stamp": "stamp_value",
    "tvb_grow_reply_out": "control_tvb_grow_reply_out",
    "tvb_limit_reply_out": "control_tvb_limit_reply_out",
    "pool_id": "slot",
    "pool_buffers": "blocks",
    "pool_memory": "block_base",
    "pool_directory": "directory",
    "pool_table": "block_table",
    "pool_counter": "use_count",
    "pool_compute_out": "pool_header_out",
    "pool_render_out": "pool_header_out",
    "pool_block_table_out": "pool_table_out",
}

RENDER_SOURCES = [
    *(f"render_{name}:{name}" for name in ("ta_work", "frag_work", "ta_microseq", "frag_microseq")),
    "render_barrier:barrier",
    "render_scratch:scratch",
    "tvb_init_item",
]


def headers(folder: Folder) -> Iterator[tuple[str, str]]:
    """The name and text of each header."""
    for suite, tables in SUITES.items():
        name = f"agx_g16_{suite}_vectors.h"
        yield name, header(name, [table(t, rows(folder, *src)) for t, src in tables.items()])

    for suite, tables in STACKED_SUITES.items():
        name = f"agx_g16_{suite}_vectors.h"
        parts = [table(t, stacked(folder, src, SYNONYMS)) for t, src in tables.items()]
        yield name, header(name, parts)

    for suite, content in (
        ("render", rows(folder, *RENDER_SOURCES)),
        ("accept", differences(rows(folder, "render_accept:accept"))),
    ):
        name = f"agx_g16_{suite}_vectors.h"
        yield name, header(name, [table(suite, content, RENDER_COMMAND)], ["uapi/drm/asahi_drm.h"])
