"""Korean."""

NAMES = "korean 한국어"
SCRIPT = "\uac00-\ud7af"

STOP_WORDS = """은 는 이 가 을 를 의 에 로 와 과 도 다 요 까 내 나 무엇 어디 언제
누구 어떤 에서 으로 입니 니다 습니 합니"""

COURTESIES = "감사합니다 고마워 네 안녕하세요 계속"
