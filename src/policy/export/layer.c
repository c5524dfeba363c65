enum { @_Linear, @_Relu, @_Tanh, @_Sigmoid };

/* The ratio of polynomials that the policy was trained with. */
static float @_tanh(float x) {
    x = x > @_tanh_limit ? @_tanh_limit : x < -@_tanh_limit ? -@_tanh_limit : x;
    float numerator = 0.0f, denominator = 0.0f;
    for (int i = sizeof @_tanh_numerator / sizeof(float); i--;) {
        numerator = numerator * (x * x) + @_tanh_numerator[i];
    }
    for (int i = sizeof @_tanh_denominator / sizeof(float); i--;) {
        denominator = denominator * (x * x) + @_tanh_denominator[i];
    }
    return x * numerator / denominator;
}

/* The weights lie unit by unit. */
static void @_layer(const float *weights, const float *biases, int activation,
                    const float *input, long inputs, float *output, long units) {
    for (long unit = 0; unit < units; unit++) {
        float sum = biases[unit];
        for (long i = 0; i < inputs; i++) sum += *weights++ * input[i];
        if (activation == @_Relu && sum < 0.0f) sum = 0.0f;
        if (activation == @_Tanh) sum = @_tanh(sum);
        if (activation == @_Sigmoid) sum = 0.5f * @_tanh(0.5f * sum) + 0.5f;
        output[unit] = sum;
    }
}

