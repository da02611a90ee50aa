#include <iostream>

#include <felzen/felzen.hpp>

int main() {
  const unsigned char grey[] = {0, 0, 255, 255};
  felzen::Segmenter segmenter({.sigma = 0, .k = 10, .min_size = 1});
  const felzen::Segmentation result =
      segmenter.segment({.data = grey, .width = 4, .height = 1, .channels = 1});
  std::cout << result.segments << " segments\n";
}
