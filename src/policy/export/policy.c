/* A policy evolved with ethogram. C99; it needs no header, library or heap.
 *
 * Call @_reset at the start of an episode, and then @_act once a step with the raw observation.
 * To call them from another file, copy the declarations above the line into a header.
 */

enum { @_observations = $OBSERVATIONS, @_actions = $ACTIONS };

typedef struct {
    float memory[$MEMORY];
} @_state;

void @_reset(@_state *state);
void @_act(@_state *state, const float *observation, float *action);

/* ---------------------------------------------------------------------------------------------- */

enum { @_outputs = $OUTPUTS, @_is_discrete = $DISCRETE };

$NORMALIZER
$NETWORK
void @_reset(@_state *state) {
    for (long i = 0; i < $MEMORY; i++) state->memory[i] = 0.0f;
}

void @_act(@_state *state, const float *observation, float *action) {
    float input[@_observations], output[@_outputs];
    for (long i = 0; i < @_observations; i++) {
        float value = (observation[i] - @_mean[i]) * @_scale[i];
        input[i] = value > @_clip ? @_clip : value < -@_clip ? -@_clip : value;
    }
    @_network(state->memory, input, output);
    if (@_is_discrete) {
        long choice = 0;
        for (long i = 1; i < @_outputs; i++) {
            if (output[i] > output[choice]) choice = i;
        }
        action[0] = (float)choice;
    } else {
        for (long i = 0; i < @_actions; i++) action[i] = output[i];
    }
}
