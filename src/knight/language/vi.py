"""Vietnamese."""

NAMES = "vietnamese việt"

STOP_WORDS = """bạn bao bị bởi các cái cho có của cũng đã đang đâu để đến đó được gì hay khi không
là mà một nào này nhiêu như những ở rằng rất sẽ tại thì tôi trên trong từ và vào về vì với"""
