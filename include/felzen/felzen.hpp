// The whole library, except the OpenCV adapter.
#pragma once

#include <felzen/bands.hpp>
#include <felzen/large.hpp>
#include <felzen/limits.hpp>
#include <felzen/memory.hpp>
#include <felzen/merge_tree.hpp>
#include <felzen/methods.hpp>
#include <felzen/presets.hpp>
#include <felzen/proposals.hpp>
#include <felzen/reference.hpp>
#include <felzen/regions.hpp>
#include <felzen/render.hpp>
#include <felzen/segmenter.hpp>
#include <felzen/shapes.hpp>
#include <felzen/variants.hpp>
#include <felzen/video.hpp>
#include <felzen/volume.hpp>
