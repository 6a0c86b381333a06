// SPDX-License-Identifier: GPL-2.0-only
/* Records one Vulkan pass with many draws, and runs it with whichever driver the loader picks. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <vulkan/vulkan.h>

#include "check.h"

/* Any vertex shader would do. This one takes two vec2 and needs no descriptor. */
#define SHADER_PATH	"/usr/share/vkmark/shaders/effect2d.vert.spv"
#define VERTEX_SIZE	16
#define FRAME_PX	256

/* The second recording gets the first one's memory back, uncleared. */
#define RECORDINGS	2

#define VK(call)	CHECK_EQ(call, VK_SUCCESS)
#define TYPE(name)	.sType = VK_STRUCTURE_TYPE_##name

/* All that the draws read, in one buffer. */
struct geometry {
	float vertices[3][VERTEX_SIZE / sizeof(float)];
	u32 indices[3];
	VkDrawIndexedIndirectCommand arguments;
};

static const struct geometry triangle = {
	.vertices = { { -1, -1 }, { 1, -1 }, { 0, 1 } },
	.indices = { 0, 1, 2 },
	.arguments = { .indexCount = 3, .instanceCount = 1 },
};

static VkDevice device;

static void make_device(bool robust)
{
	const VkApplicationInfo application = {
		TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3,
	};
	const VkInstanceCreateInfo instance_info = {
		TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application,
	};
	const VkDeviceQueueCreateInfo queue = {
		TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){ 1 },
	};
	const VkPhysicalDeviceVulkan13Features features = {
		TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .dynamicRendering = true,
	};
	const VkDeviceCreateInfo device_info = {
		TYPE(DEVICE_CREATE_INFO), .pNext = &features,
		.queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
		.pEnabledFeatures = &(VkPhysicalDeviceFeatures) { .robustBufferAccess = robust },
	};
	VkPhysicalDeviceProperties properties;
	VkPhysicalDevice first;
	VkInstance instance;
	u32 count = 1;

	VK(vkCreateInstance(&instance_info, NULL, &instance));
	CHECK(vkEnumeratePhysicalDevices(instance, &count, &first) >= VK_SUCCESS && count);
	vkGetPhysicalDeviceProperties(first, &properties);
	printf("device: %s\n", properties.deviceName);
	VK(vkCreateDevice(first, &device_info, NULL, &device));
}

static VkBuffer make_geometry(void)
{
	const VkBufferCreateInfo buffer_info = {
		TYPE(BUFFER_CREATE_INFO), .size = sizeof(triangle),
		.usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
			 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
	};
	/* On this GPU the CPU can map every type of memory. */
	VkMemoryAllocateInfo memory_info = { TYPE(MEMORY_ALLOCATE_INFO) };
	VkMemoryRequirements needs;
	VkDeviceMemory memory;
	VkBuffer buffer;
	void *cpu;

	VK(vkCreateBuffer(device, &buffer_info, NULL, &buffer));
	vkGetBufferMemoryRequirements(device, buffer, &needs);
	memory_info.allocationSize = needs.size;
	VK(vkAllocateMemory(device, &memory_info, NULL, &memory));
	VK(vkBindBufferMemory(device, buffer, memory, 0));
	VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &cpu));
	memcpy(cpu, &triangle, sizeof(triangle));
	return buffer;
}

static VkPipelineShaderStageCreateInfo make_vertex_stage(void)
{
	static u32 code[4 * SZ_1K];
	VkShaderModuleCreateInfo info = { TYPE(SHADER_MODULE_CREATE_INFO), .pCode = code };
	VkPipelineShaderStageCreateInfo stage = {
		TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
		.stage = VK_SHADER_STAGE_VERTEX_BIT, .pName = "main",
	};

	info.codeSize = MUST(read(MUST(open(SHADER_PATH, O_RDONLY)), code, sizeof(code)));
	CHECK_LT(info.codeSize, sizeof(code));
	VK(vkCreateShaderModule(device, &info, NULL, &stage.module));
	return stage;
}

static VkPipeline make_pipeline(void)
{
	const VkPipelineShaderStageCreateInfo stage = make_vertex_stage();
	const VkPipelineLayoutCreateInfo layout = { TYPE(PIPELINE_LAYOUT_CREATE_INFO) };
	const VkVertexInputBindingDescription binding = { .stride = VERTEX_SIZE };
	const VkVertexInputAttributeDescription attributes[] = {
		{ .location = 0, .format = VK_FORMAT_R32G32_SFLOAT },
		{ .location = 1, .format = VK_FORMAT_R32G32_SFLOAT, .offset = VERTEX_SIZE / 2 },
	};
	const VkPipelineVertexInputStateCreateInfo input = {
		TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
		.vertexBindingDescriptionCount = 1, .pVertexBindingDescriptions = &binding,
		.vertexAttributeDescriptionCount = ARRAY_SIZE(attributes),
		.pVertexAttributeDescriptions = attributes,
	};
	const VkPipelineInputAssemblyStateCreateInfo assembly = {
		TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
		.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
	};
	const VkPipelineViewportStateCreateInfo viewport = {
		TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1,
		.pViewports = &(VkViewport) { 0, 0, FRAME_PX, FRAME_PX, 0, 1 },
		.pScissors = &(VkRect2D) { .extent = { FRAME_PX, FRAME_PX } },
	};
	const VkPipelineRasterizationStateCreateInfo rasterization = {
		TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1,
	};
	const VkPipelineMultisampleStateCreateInfo multisample = {
		TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
		.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
	};
	VkGraphicsPipelineCreateInfo info = {
		TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 1, .pStages = &stage,
		.pVertexInputState = &input, .pInputAssemblyState = &assembly,
		.pViewportState = &viewport, .pRasterizationState = &rasterization,
		.pMultisampleState = &multisample,
	};
	VkPipeline pipeline;

	VK(vkCreatePipelineLayout(device, &layout, NULL, &info.layout));
	VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
	return pipeline;
}

static VkCommandBuffer make_command_buffer(void)
{
	const VkCommandPoolCreateInfo pool = {
		TYPE(COMMAND_POOL_CREATE_INFO),
		.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
	};
	VkCommandBufferAllocateInfo info = {
		TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandBufferCount = 1,
	};
	VkCommandBuffer commands;

	VK(vkCreateCommandPool(device, &pool, NULL, &info.commandPool));
	VK(vkAllocateCommandBuffers(device, &info, &commands));
	return commands;
}

static void record(VkCommandBuffer commands, VkPipeline pipeline, VkBuffer buffer, int draws,
		   bool indirect)
{
	const VkCommandBufferBeginInfo begin = { TYPE(COMMAND_BUFFER_BEGIN_INFO) };
	const VkRenderingInfo pass = {
		TYPE(RENDERING_INFO), .renderArea.extent = { FRAME_PX, FRAME_PX }, .layerCount = 1,
	};

	VK(vkBeginCommandBuffer(commands, &begin));
	vkCmdBeginRendering(commands, &pass);
	vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
	vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &(VkDeviceSize) { 0 });
	vkCmdBindIndexBuffer(commands, buffer, offsetof(struct geometry, indices),
			     VK_INDEX_TYPE_UINT32);
	while (draws--) {
		if (indirect)
			vkCmdDrawIndexedIndirect(commands, buffer,
						 offsetof(struct geometry, arguments), 1, 0);
		else
			vkCmdDrawIndexed(commands, ARRAY_SIZE(triangle.indices), 1, 0, 0, 0);
	}
	vkCmdEndRendering(commands);
	VK(vkEndCommandBuffer(commands));
}

static void run(VkCommandBuffer commands)
{
	const VkSubmitInfo info = {
		TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands,
	};
	VkQueue queue;

	vkGetDeviceQueue(device, 0, 0, &queue);
	VK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
	VK(vkQueueWaitIdle(queue));
}

int main(int argc, char **argv)
{
	bool robust = argc == 3 && !strcmp(argv[2], "--robust-indirect");
	int draws = argc > 1 ? atoi(argv[1]) : 0;
	VkCommandBuffer commands;
	VkPipeline pipeline;
	VkBuffer buffer;

	if (argc != 2 + robust || draws <= 0) {
		fputs("usage: agx-vulkan DRAWS [--robust-indirect]\n"
		      "Runs a pass of DRAWS direct draws. With the option, the second pass has\n"
		      "indirect ones instead, and robustBufferAccess is on.\n", stderr);
		return 2;
	}

	make_device(robust);
	buffer = make_geometry();
	pipeline = make_pipeline();
	commands = make_command_buffer();
	for (int i = 0; i < RECORDINGS; i++) {
		record(commands, pipeline, buffer, draws, robust && i);
		run(commands);
	}
	return EXIT_SUCCESS;
}
