"""Networks from PyTorch and ONNX. Those that name no published model have random weights."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
import torchvision
from huggingface_hub import hf_hub_download
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, GPT2LMHeadModel, WhisperConfig, WhisperModel

from ..descriptors import Array
from .routes import Exported, from_onnx, from_torch, integers, normal, to_onnx

OPEN = torch.export.Dim.AUTO


def resnet18() -> Exported:
    return from_torch(timm.create_model("resnet18.a1_in1k", pretrained=True), [normal(1, 3, 224, 224)])


def mobilenet() -> Exported:
    """Depthwise and 1x1 convolutions."""
    image = normal(1, 3, 224, 224)
    return from_torch(calibrated(torchvision.models.mobilenet_v2(), image), [image])


def mobilenet_any_size() -> Exported:
    """The same with an open batch, height and width."""
    images = normal(2, 3, 160, 192)
    network = calibrated(torchvision.models.mobilenet_v2(), images)
    return from_torch(network, [images], dynamic_shapes=[{0: OPEN, 2: OPEN, 3: OPEN}])


def unet() -> Exported:
    """Max pooling, group norm, a transposed convolution, bilinear upsampling and skips."""

    def block(inputs: int, outputs: int) -> nn.Module:
        return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.GroupNorm(4, outputs), nn.ReLU())

    def forward(layers: nn.ModuleList, x: Tensor) -> object:
        top = layers[0](x)
        middle = layers[1](functional.max_pool2d(top, 2))
        bottom = layers[2](functional.max_pool2d(middle, 2))
        middle = layers[4](torch.cat([layers[3](bottom), middle], 1))
        up = functional.interpolate(middle, scale_factor=2, mode="bilinear")
        return layers[6](layers[5](torch.cat([up, top], 1)))

    down = [block(3, 16), block(16, 32), block(32, 64)]
    up = [nn.ConvTranspose2d(64, 32, 4, 2, 1), block(64, 32), block(48, 16), nn.Conv2d(16, 2, 1)]
    return from_torch(Calling(nn.ModuleList(down + up), forward), [normal(1, 3, 128, 128)])


def lstm() -> Exported:
    """Two layers of width 128 over 50 steps, through ONNX, which keeps the loop."""
    module = Calling(nn.LSTM(64, 128, num_layers=2), lambda layers, x: layers(x)[0])
    inputs = [normal(50, 1, 64)]
    return from_onnx(to_onnx(module, inputs), inputs)


def weights_as_arguments() -> Exported:
    """A feed-forward block on one token, whose weights are arguments and so can be replaced."""
    module = Calling(None, lambda _, x, up, down: functional.linear(functional.gelu(functional.linear(x, up)), down))
    return from_torch(module, [normal(1, 768), normal(3072, 768, seed=1) / 28, normal(768, 3072, seed=2) / 55])


def published_minilm(file: str) -> Exported:
    """As published, with an open batch and length."""
    tokens = integers(1000, 30000, 1, 32)
    return from_hub("Xenova/all-MiniLM-L6-v2", file, [tokens, np.ones_like(tokens), np.zeros_like(tokens)])


def minilm() -> Exported:
    return published_minilm("onnx/model.onnx")


def minilm_int8() -> Exported:
    """A sum that differs in its last bit can round an activation to the next byte."""
    return replace(published_minilm("onnx/model_quantized.onnx"), tolerance=5e-2)


def dinov2() -> Exported:
    """A vision transformer on 257 tokens."""
    network = AutoModel.from_pretrained("facebook/dinov2-small", attn_implementation="eager")
    module = Calling(network, lambda network, x: network(x).last_hidden_state)
    return from_torch(module, [normal(1, 3, 224, 224)])


def piper() -> Exported:
    """Text to speech, as published, without noise: scans, scatters and transposed convolutions."""
    inputs = [integers(1, 100, 1, 20), np.array([20]), np.array([0, 1, 0], np.float32)]
    exported = from_hub("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx", inputs)
    return replace(exported, tolerance=1e-3)


def gpt2_decode() -> Exported:
    """One token of distilgpt2, given a cache [layer, key or value, 1, head, length, 64] of open length."""

    def forward(network: GPT2LMHeadModel, token: Tensor, position: Tensor, cache: Tensor) -> object:
        body: Any = network.transformer
        grown = []
        x = body.wte(token) + body.wpe(position)
        for index, block in enumerate(body.h):
            parts = block.attn.c_attn(block.ln_1(x)).split(768, 2)
            query, key, value = (part.view(1, 1, 12, 64).transpose(1, 2) for part in parts)
            key, value = torch.cat([cache[index, 0], key], 2), torch.cat([cache[index, 1], value], 2)
            grown.append(torch.stack([key, value]))
            attended = torch.softmax(query @ key.transpose(2, 3) / 8, -1) @ value
            x = x + block.attn.c_proj(attended.transpose(1, 2).reshape(1, 1, 768))
            x = x + block.mlp(block.ln_2(x))
        return network.lm_head(body.ln_f(x)), torch.stack(grown)

    module = Calling(GPT2LMHeadModel.from_pretrained("distilbert/distilgpt2"), forward)
    inputs = [np.array([[464]]), np.array([[128]]), normal(6, 2, 1, 12, 128, 64)]
    return from_torch(module, inputs, dynamic_shapes=[(None, None, {4: OPEN})])


def efficientnet() -> Exported:
    """EfficientNet-B0: 5x5 depthwise convolutions, SiLU, and gates from each channel's mean."""
    image = normal(1, 3, 224, 224)
    network = calibrated(torchvision.models.efficientnet_b0(stochastic_depth_prob=0.0), image)
    return replace(from_torch(network, [image]), tolerance=1e-3)


def whisper_encoder() -> Exported:
    """With the sizes of whisper-tiny, on ten seconds of sound."""
    config = WhisperConfig.from_dict({"max_source_positions": 500, "decoder_layers": 1, "attn_implementation": "eager"})
    module = Calling(WhisperModel(config).encoder, lambda network, x: network(x).last_hidden_state)
    return from_torch(module, [normal(1, 80, 1000)])


def dcgan() -> Exported:
    """A generator of 64x64 images, all of transposed convolutions."""

    def block(inputs: int, outputs: int, stride: int = 2, padding: int = 1) -> list[nn.Module]:
        return [nn.ConvTranspose2d(inputs, outputs, 4, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]

    blocks = block(100, 512, stride=1, padding=0) + block(512, 256) + block(256, 128) + block(128, 64)
    network = nn.Sequential(*blocks, nn.ConvTranspose2d(64, 3, 4, 2, 1), nn.Tanh())
    noise = normal(1, 100, 1, 1)
    return from_torch(calibrated(network, noise), [noise])


NETWORKS = [
    resnet18,
    mobilenet,
    mobilenet_any_size,
    unet,
    lstm,
    weights_as_arguments,
    minilm,
    minilm_int8,
    dinov2,
    piper,
    gpt2_decode,
    efficientnet,
    whisper_encoder,
    dcgan,
]


class Calling(nn.Module):
    """A module that owns `network`, and gives `function(network, *inputs)`."""

    def __init__(self, network: nn.Module | None, function: Callable[..., object]) -> None:
        super().__init__()
        self.network = network
        self.function = function

    def forward(self, *inputs: Tensor) -> object:
        return self.function(self.network, *inputs)


def from_hub(repository: str, file: str, inputs: Sequence[Array]) -> Exported:
    return from_onnx(Path(hf_hub_download(repository, file)).read_bytes(), inputs)


def calibrated(network: nn.Module, image: Array) -> nn.Module:
    """Gives batch norms the statistics of `image`, without which a random network's output vanishes."""
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = 1.0
    with torch.no_grad():
        network.train()(torch.from_numpy(image))
    return network
