const float kLargestGain = 8.0;
