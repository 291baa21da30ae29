"""The keyword model: the encoder of Whisper tiny, with an output for each phone and one for being inside a word."""

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from snapref.hearing.words.dictionary import PHONES
from snapref.hearing.words.features import BANDS, MOST_STEPS

PRETRAINED = "openai/whisper-tiny"
WIDTH, HEADS, LAYERS = 384, 6, 4


class Layer(nn.Module):  # type: ignore[misc]
    """A transformer layer. Its parts have the names that they have in the pretrained file."""

    def __init__(self) -> None:
        super().__init__()
        self.self_attn = nn.ModuleDict(
            {f"{name}_proj": nn.Linear(WIDTH, WIDTH, bias=name != "k") for name in ("q", "k", "v", "out")}
        )
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        normed, heads = self.self_attn_layer_norm(x), (x.shape[0], -1, HEADS, WIDTH // HEADS)
        asked = (self.self_attn[f"{name}_proj"](normed).reshape(heads).transpose(1, 2) for name in "qkv")
        attended = functional.scaled_dot_product_attention(*asked).transpose(1, 2).flatten(2)
        x = x + self.self_attn["out_proj"](attended)
        return x + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(x))))


class KeywordNet(nn.Module):  # type: ignore[misc]
    """From (sound, band, frame) to logits for each sound and step: CTC's blank, each phone, and being in a word."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(BANDS, WIDTH, 3, padding=1)
        self.conv2 = nn.Conv1d(WIDTH, WIDTH, 3, stride=2, padding=1)
        self.embed_positions = nn.Embedding(MOST_STEPS, WIDTH)
        self.layers = nn.Sequential(*(Layer() for _ in range(LAYERS)))
        self.layer_norm = nn.LayerNorm(WIDTH)
        self.head = nn.Linear(WIDTH, len(PHONES) + 2)

    def forward(self, spectra: Tensor) -> Tensor:
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(spectra)))).transpose(1, 2)
        return self.head(self.layer_norm(self.layers(x + self.embed_positions.weight[: x.shape[1]]))).float()


def pretrained() -> KeywordNet:
    """The net with Whisper's weights. The first layers are frozen, which keeps what they know of real voices."""
    net, published = KeywordNet(), load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
    own = net.state_dict()
    net.load_state_dict(
        own | {key: published[f"model.encoder.{key}"][: len(own[key])] for key in own if "head" not in key}
    )
    for frozen in net.conv1, net.conv2, net.embed_positions, net.layers[0]:
        frozen.requires_grad_(False)
    return net
